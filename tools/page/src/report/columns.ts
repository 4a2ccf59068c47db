import { bar, html, type Child } from "../dom";
import { count, duration, percent, shape } from "../format";
import { product, rankOf } from "../launch";
import { abbreviator } from "./abbreviate";
import { cut, tabledBlockSizes, type Kernel, type LaunchGroup, type Report, type Totals } from "./report";
import type { Column } from "./table";

function unknown(): Child {
    return html("span", { class: "unknown", role: "img", "aria-label": "unknown", title: "Unknown" }, "–");
}

function numeric<Row>(
    title: string,
    detail: string,
    key: (row: Row) => number | null,
    format: (value: number) => Child = count,
): Column<Row> {
    const render = (row: Row) => {
        const value = key(row);
        return [value === null ? unknown() : format(value)];
    };
    return { title, detail, kind: "number", key, render };
}

function text<Row>(title: string, rows: Row[], key: (row: Row) => string): Column<Row> {
    const short = abbreviator(rows.map(key));
    return {
        title,
        kind: "text",
        key,
        render: (row) => [html("span", { title: cut(key(row)) }, cut(short(key(row))))],
    };
}

function signature({ name, parameters }: Kernel): string {
    return parameters === "" ? name : `${name}(${parameters})`;
}

function name<Row>(kernelOf: (row: Row) => Kernel): Column<Row> {
    const render = (row: Row) => {
        const { shown } = kernelOf(row);
        const title = cut(signature(kernelOf(row)));
        return [html("b", { title }, shown.name || "(unnamed)"), " ", html("small", { title }, shown.parameters)];
    };
    return { title: "Kernel", kind: "name", key: (row) => signature(kernelOf(row)), render };
}

/** The share is of `total`. Where some launches have no time, both figures are lower bounds. */
function time<Row extends Totals>(total: number): Column<Row> {
    const render = ({ seconds, launches, timedLaunches }: Row) => {
        if (timedLaunches === 0) return launches === 0 ? [] : [unknown()];
        const share = total > 0 ? seconds / total : 0;
        const title = `${count(timedLaunches)} of ${count(launches)} were timed`;
        const amount = html("span", { title }, timedLaunches < launches ? "≥ " : "", duration(seconds));
        return [html("div", {}, amount, " ", bar(share), html("small", {}, percent(share)))];
    };
    const key = ({ seconds, timedLaunches }: Row) => (timedLaunches > 0 ? seconds : null);
    return { title: "Time", detail: "total and share", kind: "time", key, render };
}

function place({ device, architecture }: Kernel): string {
    return device?.label ?? architecture;
}

function varies<Row>(rows: Row[], key: (row: Row) => unknown): boolean {
    return new Set(rows.map(key)).size > 1;
}

/** Columns that would say the same in every row are left out. */
export function kernelColumns({ kernels, seconds }: Report): Column<Kernel>[] {
    const spill = (value: number) => html("span", { class: value > 0 ? "spill" : "" }, count(value));
    const ran = kernels.some(({ launches }) => launches > 0);
    const columns: (Column<Kernel> | false)[] = [
        name((kernel) => kernel),
        ran && time(seconds),
        ran && numeric("Launches", "", ({ launches }) => launches),
        varies(kernels, ({ module }) => module) && text("Module", kernels, ({ module }) => module),
        varies(kernels, place) && text("Target", kernels, place),
        numeric("Registers", "a thread", ({ registers }) => registers),
        kernels.some(({ scalarRegisters }) => scalarRegisters !== null) &&
            numeric("Scalar", "registers", ({ scalarRegisters }) => scalarRegisters),
        numeric("Shared", "static bytes", ({ staticSharedBytes }) => staticSharedBytes),
        numeric("Local", "bytes", ({ localBytes }) => localBytes, spill),
        numeric("Constant", "bytes", ({ constantBytes }) => constantBytes),
        numeric("Threads", "at most", ({ maxThreadsPerBlock }) => maxThreadsPerBlock),
        ...tabledBlockSizes.map((threads) =>
            numeric<Kernel>(
                "Blocks/SM",
                `${threads} threads`,
                (kernel) => kernel.blocksPerMultiprocessor[threads] ?? null,
            ),
        ),
    ];
    return columns.filter((column) => column !== false);
}

export function launchColumns({ groups, seconds }: Report): Column<LaunchGroup>[] {
    const axes = (title: string, key: "blocks" | "threads"): Column<LaunchGroup> => ({
        title,
        detail: "x × y × z",
        kind: "number",
        key: (group) => Number(product(group[key])),
        render: (group) => [shape(group[key].slice(0, rankOf(group)))],
    });
    const module = ({ kernel }: LaunchGroup) => kernel.module;
    const target = ({ kernel }: LaunchGroup) => place(kernel);
    return [
        name(({ kernel }) => kernel),
        time(seconds),
        numeric("Launches", "", ({ launches }) => launches),
        numeric(
            "Mean",
            "time",
            (group) => (group.timedLaunches > 0 ? group.seconds / group.timedLaunches : null),
            duration,
        ),
        ...(varies(groups, module) ? [text("Module", groups, module)] : []),
        ...(varies(groups, target) ? [text("Target", groups, target)] : []),
        axes("Grid", "blocks"),
        axes("Block", "threads"),
        numeric("Shared", "dynamic bytes", ({ dynamicSharedBytes }) => dynamicSharedBytes),
        numeric("Occupancy", "", ({ occupancy }) => occupancy, percent),
    ];
}
