// The totals of a launch.
import { byId, html, term } from "./dom";
import { count, counted, percent, shape } from "./format";
import { ceilDiv, gridThreads, hasProblem, idleThreads, perAxis, product, rankOf, type Launch } from "./launch";

function total(name: string, value: bigint, detail: string): HTMLElement {
    return term(name, html("strong", {}, count(value)), html("small", {}, detail));
}

function idleTotal(launch: Launch): HTMLElement {
    const extent = gridThreads(launch);
    const threads = product(extent);
    if (!hasProblem(launch) || threads === 0n)
        return term(
            "Idle threads",
            html("strong", {}, "–"),
            html("small", {}, threads === 0n ? "no threads" : "give a problem size"),
        );
    const idle = idleThreads(launch, [0n, 0n, 0n], extent);
    const items = product(perAxis((axis) => ceilDiv(launch.problem[axis] ?? 1n, extent[axis])));
    const share = `${percent(Number(idle) / Number(threads))} of the grid`;
    return total("Idle threads", idle, items > 1n ? `a loop gives a thread up to ${count(items)} items` : share);
}

export function showTotals(launch: Launch, warpWidth: number): void {
    const rank = rankOf(launch);
    const extent = gridThreads(launch);
    const threads = product(launch.threads);
    const lanes = BigInt(warpWidth);
    const axes = (values: readonly bigint[]) => (rank === 1 ? "along x" : shape(values.slice(0, rank)));
    const lastWarp = threads % lanes === 0n ? "" : `, the last of ${threads % lanes}`;
    byId("totals").replaceChildren(
        total("Threads", product(extent), axes(extent)),
        total("Blocks", product(launch.blocks), axes(launch.blocks)),
        total("Threads a block", threads, axes(launch.threads)),
        total("Warps a block", ceilDiv(threads, lanes), `of ${counted(lanes, "lane")}${lastWarp}`),
        idleTotal(launch),
    );
}
