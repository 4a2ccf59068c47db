import { bar, html, type Child } from "../dom";
import { count, duration, percent, shape } from "../format";
import { product, rankOf } from "../launch";
import { tabledBlockSizes, type Kernel, type LaunchGroup } from "./report";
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

function text<Row>(title: string, key: (row: Row) => string): Column<Row> {
    return { title, kind: "text", key, render: (row) => [html("span", { title: key(row) }, key(row))] };
}

function name<Row>(kernelOf: (row: Row) => Kernel): Column<Row> {
    const render = (row: Row) => {
        const kernel = kernelOf(row);
        const title = kernel.parameters === "" ? kernel.name : `${kernel.name}(${kernel.parameters})`;
        return [html("b", { title }, kernel.name || "(unnamed)"), " ", html("small", { title }, kernel.parameters)];
    };
    return { title: "Kernel", kind: "name", key: (row) => kernelOf(row).name, render };
}

function time<Row extends { seconds: number; launches: number }>(rows: Row[]): Column<Row> {
    const total = rows.reduce((sum, { seconds }) => sum + seconds, 0);
    const render = ({ seconds, launches }: Row) => {
        const share = total > 0 ? seconds / total : 0;
        return launches === 0
            ? []
            : [html("div", {}, html("span", {}, duration(seconds)), bar(share), html("small", {}, percent(share)))];
    };
    return { title: "Time", detail: "total and share", kind: "time", key: ({ seconds }) => seconds, render };
}

function place({ device, architecture }: Kernel): string {
    return device?.label ?? architecture;
}

function varies<Row>(rows: Row[], key: (row: Row) => unknown): boolean {
    return new Set(rows.map(key)).size > 1;
}

/** Columns that would say the same in every row are left out. */
export function kernelColumns(kernels: Kernel[]): Column<Kernel>[] {
    const spill = (value: number) => html("span", { class: value > 0 ? "spill" : "" }, count(value));
    const ran = kernels.some(({ launches }) => launches > 0);
    const columns: (Column<Kernel> | false)[] = [
        name((kernel) => kernel),
        varies(kernels, ({ module }) => module) && text("Module", ({ module }) => module),
        varies(kernels, place) && text("Target", place),
        numeric("Registers", "a thread", ({ registers }) => registers),
        kernels.some(({ scalarRegisters }) => scalarRegisters !== null) &&
            numeric("Scalar", "registers", ({ scalarRegisters }) => scalarRegisters),
        numeric("Shared", "static bytes", ({ staticSharedBytes }) => staticSharedBytes),
        numeric("Local", "bytes", ({ localBytes }) => localBytes, spill),
        numeric("Constant", "bytes", ({ constantBytes }) => constantBytes),
        numeric("Threads", "at most", ({ maxThreadsPerBlock }) => maxThreadsPerBlock),
        ...tabledBlockSizes.map((threads, at) =>
            numeric<Kernel>("Blocks/SM", `${threads} threads`, (kernel) => kernel.blocksPerMultiprocessor[at] ?? null),
        ),
        ran && numeric("Launches", "", ({ launches }) => launches),
        ran && time(kernels),
    ];
    return columns.filter((column) => column !== false);
}

export function launchColumns(groups: LaunchGroup[]): Column<LaunchGroup>[] {
    const axes = (title: string, key: "blocks" | "threads"): Column<LaunchGroup> => ({
        title,
        detail: "x × y × z",
        kind: "number",
        key: (group) => Number(product(group[key])),
        render: (group) => [shape(group[key].slice(0, rankOf(group)))],
    });
    const target = ({ kernel }: LaunchGroup) => place(kernel);
    return [
        name(({ kernel }) => kernel),
        ...(varies(groups, target) ? [text("Target", target)] : []),
        axes("Grid", "blocks"),
        axes("Block", "threads"),
        numeric("Shared", "dynamic bytes", ({ dynamicSharedBytes }) => dynamicSharedBytes),
        numeric("Occupancy", "", ({ occupancy }) => occupancy, percent),
        numeric("Mean", "time", ({ seconds, launches }) => seconds / launches, duration),
        numeric("Launches", "", ({ launches }) => launches),
        time(groups),
    ];
}
