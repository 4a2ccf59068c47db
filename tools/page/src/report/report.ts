// A report as the tables show it.
import { perAxis, type Triple } from "../launch";
import type { Device } from "../planner";
import { abbreviator } from "./abbreviate";
import type { DeviceJson, KernelJson, LaunchJson, ReportJson, TotalsJson } from "./document";

export const tabledBlockSizes = [64, 128, 256];

/** No real name is near this, and layout slows down on very long text. */
const mostLetters = 2000;

export interface Totals {
    launches: number;
    timedLaunches: number;
    /** Of the timed ones. */
    seconds: number;
}

export interface Kernel extends Totals, Omit<KernelJson, keyof Totals | "device"> {
    device: Device | undefined;
    /** Short, but not like those of another kernel. */
    shown: { name: string; parameters: string };
}

/** The launches of the timeline that have one kernel and one shape. */
export interface LaunchGroup extends Totals {
    kernel: Kernel;
    blocks: Triple;
    threads: Triple;
    dynamicSharedBytes: number;
    cooperative: boolean;
    occupancy: number | null;
}

export interface Report {
    program: string;
    warnings: string[];
    /** All of them, also those that the timeline has left out. */
    launches: number;
    graphs: Totals;
    /** The part of the graphs' time that no kernel's has. */
    otherSeconds: number;
    /** Of all kernels and graphs. */
    seconds: number;
    devices: Device[];
    kernels: Kernel[];
    groups: LaunchGroup[];
}

export function cut(text: string): string {
    return text.length > mostLetters ? `${text.slice(0, mostLetters)}…` : text;
}

/** Version 1 does not count the timed launches, and has 0 seconds where there are none. */
function readTotals({ launches, timedLaunches, seconds }: TotalsJson): Totals {
    return { launches, timedLaunches: timedLaunches ?? (seconds ? launches : 0), seconds: seconds ?? 0 };
}

/** Several devices may have one name, so their labels start with the API and the index. */
function readDevice(json: DeviceJson, isAlone: boolean): Device {
    const architecture = cut(json.architecture);
    const name = cut(json.name) || architecture;
    const label = name.includes(architecture) ? name : `${name} · ${architecture}`;
    return {
        name,
        label: isAlone ? label : `${cut(json.api)}:${json.index ?? 0} ${label}`,
        architecture,
        figures: {
            simulated: json.simulated === true,
            cooperativeLaunch: json.cooperativeLaunch === true,
            multiprocessors: json.multiprocessors ?? 0,
            warpWidth: json.warpWidth ?? 0,
            maxThreadsPerBlock: json.maxThreadsPerBlock ?? 0,
            sharedBytesPerBlock: json.sharedBytesPerBlock ?? 0,
            sharedBytesPerMultiprocessor: json.sharedBytesPerMultiprocessor ?? 0,
            // The plain CPU has no occupancy.
            maxThreadsPerMultiprocessor: architecture === "cpu" ? 0 : (json.maxThreadsPerMultiprocessor ?? 0),
            maxBlocksPerMultiprocessor: json.maxBlocksPerMultiprocessor ?? 0,
        },
    };
}

function readKernels(kernels: KernelJson[], devices: Device[]): Kernel[] {
    const overloads = new Map<string, string[]>(kernels.map(({ name }) => [name, []]));
    for (const { name, parameters } of kernels) overloads.get(name)?.push(parameters);
    const shortName = abbreviator(overloads.keys());
    const shortParameters = new Map([...overloads].map(([name, lists]) => [name, abbreviator(lists)]));
    return kernels.map((json) => ({
        ...json,
        ...readTotals(json),
        device: devices[json.device ?? -1],
        shown: {
            name: cut(shortName(json.name)),
            parameters: cut(shortParameters.get(json.name)?.(json.parameters) ?? ""),
        },
    }));
}

/** A report has the slowest axis first, and leaves out those that the launch lacks. */
function readAxes(axes: number[]): Triple {
    return perAxis((axis) => BigInt(axes.at(-1 - axis) ?? 1));
}

function groupLaunches(events: LaunchJson[], kernels: Kernel[]): LaunchGroup[] {
    const groups = new Map<string, LaunchGroup>();
    for (const { args, dur } of events) {
        const { dynamicSharedBytes, cooperative, occupancy } = args;
        const kernel = kernels[args.kernel];
        if (!kernel) continue;
        const shape = {
            blocks: readAxes(args.blocks),
            threads: readAxes(args.threads),
            dynamicSharedBytes,
            cooperative,
        };
        const key = [args.kernel, ...Object.values(shape)].join();
        const group = groups.get(key) ?? { kernel, ...shape, occupancy, launches: 0, timedLaunches: 0, seconds: 0 };
        group.launches += 1;
        group.timedLaunches += dur === undefined ? 0 : 1;
        group.seconds += (dur ?? 0) / 1e6;
        groups.set(key, group);
    }
    return [...groups.values()];
}

export function readReport(json: ReportJson): Report {
    const devices = json.devices.map((device) => readDevice(device, json.devices.length === 1));
    const kernels = readKernels(json.kernels, devices);
    const graphs = readTotals(json.graphs ?? { launches: 0, seconds: 0 });
    const otherSeconds = Math.max(graphs.seconds - (json.graphs?.kernelSeconds ?? 0), 0);
    const warnings = (json.warnings ?? []).map(cut);
    if (json.version === 1 && graphs.launches > 0)
        warnings.push("A report of version 1 neither counts nor times the kernels that ran in graphs.");
    const launches = json.traceEvents.filter((event) => event.cat === "kernel");
    return {
        program: cut(json.program),
        warnings,
        launches: json.launches,
        graphs,
        otherSeconds,
        seconds: kernels.reduce((sum, { seconds }) => sum + seconds, otherSeconds),
        devices,
        kernels,
        groups: groupLaunches(launches, kernels),
    };
}
