// The library's plan layer, through bridge/bridge.cpp. Every limit, refusal and occupancy on the page comes from here.
import moduleUrl from "../plan.wasm?url";
import { product, rankOf, type Launch } from "./launch";
import type { Rule } from "./report/rules";
import type { ReportLimits } from "./report/text";

/** What a report says of a device. Its limits count only if the library does not know the architecture. */
export interface DeviceFigures {
    simulated: boolean;
    cooperativeLaunch: boolean;
    multiprocessors: number;
    warpWidth: number;
    maxThreadsPerBlock: number;
    sharedBytesPerBlock: number;
    sharedBytesPerMultiprocessor: number;
    maxThreadsPerMultiprocessor: number;
    maxBlocksPerMultiprocessor: number;
}

/** One of the library's targets or, with figures, a device of a report. */
export interface Device {
    name: string;
    label: string;
    architecture: string;
    figures?: DeviceFigures;
}

export interface Limits {
    warpWidth: number;
    maxThreadsPerBlock: number;
    maxRegistersPerThread: number;
    sharedBytesPerBlock: number;
    maxThreadsPerMultiprocessor: number;
    isNvidia: boolean;
    hasScalarRegisters: boolean;
    hasOccupancy: boolean;
}

export interface Refusal {
    check: "threads" | "shared" | "blocks";
    /** In the library's words. */
    reason: string;
}

export interface Occupancy {
    blocks: number;
    warps: number;
    fraction: number;
    limitedBy: string;
    allocatedRegisters: number;
    allocatedSharedBytes: number;
    limits: { resource: string; blocks: number | null; binds: boolean }[];
}

export interface Advice {
    saving: string;
    spareRegisters: number;
    spareSharedBytes: number;
    bestThreads: number;
    bestFraction: number;
}

type Pointer = number;

interface Bridge {
    memory: WebAssembly.Memory;
    _initialize(): void;
    reserveText(bytes: number): Pointer;
    parseNumber(): bigint;
    parseShape(): Pointer;
    getReportRules(): Pointer;
    getReportLimits(): Pointer;
    listTargets(): Pointer;
    nameTarget(): Pointer;
    setLimits(...limits: bigint[]): void;
    setDevice(multiprocessors: bigint, simulated: boolean, cooperativeLaunch: boolean): void;
    getLimits(): Pointer;
    setKernel(registers: bigint, scalarRegisters: bigint, staticBytes: bigint, dynamicBytes: bigint): void;
    getRefusal(rank: number, cooperative: boolean, ...axes: bigint[]): Pointer;
    getOccupancy(threads: bigint): Pointer;
    getAdvice(threads: bigint): Pointer;
}

/** In the order of setLimits. */
const limitNames = [
    "warpWidth",
    "maxThreadsPerBlock",
    "sharedBytesPerBlock",
    "sharedBytesPerMultiprocessor",
    "maxThreadsPerMultiprocessor",
    "maxBlocksPerMultiprocessor",
] as const;

const maxIndex = 2n ** 63n - 1n;
const encoder = new TextEncoder();
const decoder = new TextDecoder();

/** A larger number would wrap on its way into the module. */
function blockThreads(launch: Launch): bigint {
    const threads = product(launch.threads);
    return threads > maxIndex ? maxIndex : threads;
}

export class Planner {
    readonly targets: Device[];
    readonly products: Device[];
    readonly reportRules;
    readonly reportLimits;
    private device: Device | null = null;

    private constructor(private readonly bridge: Bridge) {
        const rows = this.receive(bridge.listTargets()) as { name: string; products: string }[];
        this.targets = rows.map(({ name, products }) => ({
            name,
            architecture: name,
            label: products === "" ? name : `${name} · ${products}`,
        }));
        this.products = rows.flatMap(({ name: architecture, products }) =>
            (products.match(/[^, ][^,]*/g) ?? []).map((name) => ({
                name,
                architecture,
                label: `${name} · ${architecture}`,
            })),
        );
        this.reportRules = this.receive(bridge.getReportRules()) as Record<string, Rule>;
        this.reportLimits = this.receive(bridge.getReportLimits()) as ReportLimits;
    }

    static async load(): Promise<Planner> {
        const code = Uint8Array.from(atob(moduleUrl.slice(moduleUrl.indexOf(",") + 1)), (byte) => byte.charCodeAt(0));
        // The C library links its file calls in with snprintf, though nothing makes one.
        const refuse = () => {
            throw new Error("The planner made a system call.");
        };
        const system = new Proxy({}, { get: () => refuse });
        const { instance } = await WebAssembly.instantiate(code, { wasi_snapshot_preview1: system });
        const bridge = instance.exports as unknown as Bridge;
        bridge._initialize();
        return new Planner(bridge);
    }

    /** Reads "256", "48K", "1e6" and so on; undefined for anything else. */
    parseNumber(text: string): bigint | undefined {
        this.send(text);
        const number = this.bridge.parseNumber();
        return number < 0n ? undefined : number;
    }

    /** Reads one to three axes. It is `ambiguous` if its commas could also group digits. */
    parseShape(text: string): { axes: bigint[]; ambiguous: boolean } | null {
        this.send(text);
        const shape = this.receive(this.bridge.parseShape()) as { axes: string[]; ambiguous: boolean } | null;
        return shape && { ...shape, axes: shape.axes.map(BigInt) };
    }

    findTarget(architecture: string): Device | undefined {
        this.send(architecture);
        const name = this.receive(this.bridge.nameTarget());
        return this.targets.find((target) => target.name === name);
    }

    limits(device: Device): Limits {
        this.setDevice(device);
        return this.receive(this.bridge.getLimits()) as Limits;
    }

    /** Null if the library accepts the launch. */
    refusal(device: Device, launch: Launch): Refusal | null {
        this.setKernel(device, launch);
        const axes = [launch.blocks, launch.threads].flatMap(([x, y, z]) => [z, y, x]);
        return this.receive(this.bridge.getRefusal(rankOf(launch), launch.cooperative, ...axes)) as Refusal | null;
    }

    occupancy(device: Device, launch: Launch): Occupancy {
        this.setKernel(device, launch);
        return this.receive(this.bridge.getOccupancy(blockThreads(launch))) as Occupancy;
    }

    advice(device: Device, launch: Launch): Advice {
        this.setKernel(device, launch);
        return this.receive(this.bridge.getAdvice(blockThreads(launch))) as Advice;
    }

    private setDevice(device: Device): void {
        if (device === this.device) return;
        const { figures } = device;
        this.send(device.architecture);
        this.bridge.setLimits(...limitNames.map((name) => BigInt(figures?.[name] ?? 0)));
        this.bridge.setDevice(
            BigInt(figures?.multiprocessors ?? 0),
            figures?.simulated ?? false,
            figures?.cooperativeLaunch ?? true,
        );
        this.device = device;
    }

    private setKernel(device: Device, launch: Launch): void {
        this.setDevice(device);
        this.bridge.setKernel(
            launch.registers,
            launch.scalarRegisters,
            launch.staticSharedBytes,
            launch.dynamicSharedBytes,
        );
    }

    private send(text: string): void {
        const bytes = encoder.encode(text);
        const pointer = this.bridge.reserveText(bytes.length); // This may replace the memory's buffer.
        new Uint8Array(this.bridge.memory.buffer).set(bytes, pointer);
    }

    private receive(pointer: Pointer): unknown {
        const bytes = new Uint8Array(this.bridge.memory.buffer, pointer);
        return JSON.parse(decoder.decode(bytes.subarray(0, bytes.indexOf(0))));
    }
}
