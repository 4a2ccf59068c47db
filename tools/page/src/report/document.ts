// A report's JSON, of any version, as SURI_REPORT and `suri kernels --json` write it. Null is unknown.
import type { DeviceFigures, Planner } from "../planner";
import { checkReport, isObject } from "./rules";
import { notAReport, parseJson, ReportError } from "./text";

export interface TotalsJson {
    launches: number;
    timedLaunches?: number;
    seconds: number | null;
}

export type DeviceJson = { [Key in keyof DeviceFigures]: DeviceFigures[Key] | null } & {
    api: string;
    index: number | null;
    name: string;
    architecture: string;
};

export interface KernelJson extends TotalsJson {
    module: string;
    name: string;
    parameters: string;
    architecture: string;
    device: number | null;
    registers: number | null;
    scalarRegisters: number | null;
    staticSharedBytes: number | null;
    localBytes: number | null;
    constantBytes: number | null;
    maxThreadsPerBlock: number | null;
    blocksPerMultiprocessor: Record<string, number | null>;
}

export interface LaunchJson {
    cat: "kernel";
    dur?: number;
    args: {
        kernel: number;
        blocks: number[];
        threads: number[];
        dynamicSharedBytes: number;
        occupancy: number | null;
        cooperative: boolean;
    };
}

export interface ReportJson {
    version: number;
    program: string;
    warnings?: string[];
    launches: number;
    graphs?: TotalsJson & { kernelSeconds?: number };
    devices: DeviceJson[];
    kernels: KernelJson[];
    traceEvents: (LaunchJson | { cat?: "graph" | "range" })[];
}

/** Throws a ReportError that says what is wrong with the text. */
export function parseDocument(text: string, { reportLimits, reportRules }: Planner): ReportJson {
    const json = parseJson(text);
    if (!isObject(json) || json.format !== "suri-report") throw new ReportError(notAReport);
    const { version } = json;
    if (typeof version !== "number" || !Number.isInteger(version) || version < 1)
        throw new ReportError("it is not a valid report: .version must be a whole number from 1.");
    if (version > reportLimits.version)
        throw new ReportError(
            `it has format version ${version}, and this page reads up to version ${reportLimits.version}. Use a newer Suri.`,
        );
    checkReport(reportRules, json);
    return json as unknown as ReportJson;
}
