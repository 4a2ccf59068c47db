// A report of format version 1, as SURI_REPORT and `suri kernels --json` write it.
import type { Triple } from "../launch";
import type { Device } from "../planner";
import { Entry, isObject } from "./entry";
import { notAReport, parseJson, ReportError } from "./text";

const version = 1;
export const tabledBlockSizes = [64, 128, 256];

/** Null is unknown. */
export interface Kernel {
    module: string;
    name: string;
    parameters: string;
    architecture: string;
    device: Device | undefined;
    registers: number | null;
    scalarRegisters: number | null;
    staticSharedBytes: number | null;
    localBytes: number | null;
    constantBytes: number | null;
    maxThreadsPerBlock: number | null;
    /** At each of `tabledBlockSizes`. */
    blocksPerMultiprocessor: (number | null)[];
    launches: number;
    seconds: number;
}

/** The launches of the timeline that have one kernel and one shape. */
export interface LaunchGroup {
    kernel: Kernel;
    blocks: Triple;
    threads: Triple;
    dynamicSharedBytes: number;
    cooperative: boolean;
    occupancy: number | null;
    launches: number;
    seconds: number;
}

export interface Report {
    program: string;
    /** All of them, also those that the timeline has left out. */
    launches: number;
    graphs: { launches: number; seconds: number };
    devices: Device[];
    kernels: Kernel[];
    groups: LaunchGroup[];
}

/** Several devices may have one name, so their labels start with the API and the index. */
function readDevice(entry: Entry, isAlone: boolean): Device {
    const architecture = entry.text("architecture");
    const name = entry.text("name") || architecture;
    const label = name.includes(architecture) ? name : `${name} · ${architecture}`;
    // The bounds are far past any device. They keep a damaged file from asking for endless charts.
    const figure = (key: string, most?: number) => entry.count(key, most) ?? 0;
    return {
        name,
        label: isAlone ? label : `${entry.text("api")}:${entry.count("index") ?? 0} ${label}`,
        architecture,
        figures: {
            simulated: entry.is("simulated", true),
            cooperativeLaunch: !entry.is("cooperativeLaunch", false),
            multiprocessors: figure("multiprocessors"),
            warpWidth: figure("warpWidth", 2 ** 10),
            maxThreadsPerBlock: figure("maxThreadsPerBlock", 2 ** 16),
            sharedBytesPerBlock: figure("sharedBytesPerBlock"),
            sharedBytesPerMultiprocessor: figure("sharedBytesPerMultiprocessor"),
            // The plain CPU has no occupancy.
            maxThreadsPerMultiprocessor: architecture === "cpu" ? 0 : figure("maxThreadsPerMultiprocessor", 2 ** 16),
            maxBlocksPerMultiprocessor: figure("maxBlocksPerMultiprocessor"),
        },
    };
}

function readKernel(entry: Entry, devices: Device[]): Kernel {
    const blocks = entry.object("blocksPerMultiprocessor");
    return {
        module: entry.text("module"),
        name: entry.text("name"),
        parameters: entry.text("parameters"),
        architecture: entry.text("architecture"),
        device: devices[entry.count("device") ?? -1],
        registers: entry.count("registers"),
        scalarRegisters: entry.count("scalarRegisters"),
        staticSharedBytes: entry.count("staticSharedBytes"),
        localBytes: entry.count("localBytes"),
        constantBytes: entry.count("constantBytes"),
        maxThreadsPerBlock: entry.count("maxThreadsPerBlock"),
        blocksPerMultiprocessor: tabledBlockSizes.map((threads) => blocks.count(String(threads))),
        launches: entry.count("launches") ?? 0,
        seconds: entry.amount("seconds") ?? 0,
    };
}

function groupLaunches(events: Entry[], kernels: Kernel[]): LaunchGroup[] {
    const groups = new Map<string, LaunchGroup>();
    for (const event of events.filter((entry) => entry.is("cat", "kernel"))) {
        const args = event.object("args");
        const kernelIndex = args.count("kernel") ?? -1;
        const kernel = kernels[kernelIndex];
        if (!kernel) throw args.damaged("kernel", "the index of a kernel");
        const shape = {
            blocks: args.axes("blocks"),
            threads: args.axes("threads"),
            dynamicSharedBytes: args.count("dynamicSharedBytes") ?? 0,
            cooperative: args.is("cooperative", true),
        };
        const key = [kernelIndex, ...Object.values(shape)].join();
        const group = groups.get(key) ?? {
            kernel,
            ...shape,
            occupancy: args.amount("occupancy"),
            launches: 0,
            seconds: 0,
        };
        group.launches += 1;
        group.seconds += (event.amount("dur") ?? 0) / 1e6;
        groups.set(key, group);
    }
    return [...groups.values()];
}

/** Throws a ReportError that says what is wrong with the text. */
export function parseReport(text: string): Report {
    const json = parseJson(text);
    if (!isObject(json) || json.format !== "suri-report") throw new ReportError(notAReport);
    const root = new Entry(json);
    const found = root.count("version") ?? 0;
    if (found > version)
        throw new ReportError(
            `it has format version ${found}, and this page reads version ${version}. Use a newer Suri.`,
        );
    if (found < 1) throw root.damaged("version", String(version));

    const devices = root.list("devices").map((entry, _, all) => readDevice(entry, all.length === 1));
    const kernels = root.list("kernels").map((entry) => readKernel(entry, devices));
    const graphs = root.object("graphs");
    return {
        program: root.text("program"),
        launches: root.count("launches") ?? 0,
        graphs: { launches: graphs.count("launches") ?? 0, seconds: graphs.amount("seconds") ?? 0 },
        devices,
        kernels,
        groups: groupLaunches(root.list("traceEvents"), kernels),
    };
}
