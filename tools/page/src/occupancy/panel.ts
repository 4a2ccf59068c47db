import { bar, byId, html, term, type Child } from "../dom";
import { bytes, count, counted, percent } from "../format";
import type { Launch } from "../launch";
import type { Advice, Device, Occupancy, Planner } from "../planner";
import { Chart } from "./chart";
import { curves } from "./curves";

function capitalized(text: string): string {
    return text.charAt(0).toUpperCase() + text.slice(1);
}

function limitRows({ limits }: Occupancy): HTMLElement[] {
    const most = Math.max(1, ...limits.map(({ blocks }) => blocks ?? 0));
    return limits.map(({ resource, blocks, binds }) => {
        const row = term(
            capitalized(resource),
            bar((blocks ?? 0) / most),
            html("span", {}, blocks === null ? "any" : count(blocks)),
        );
        row.dataset.resource = resource;
        row.classList.toggle("binds", binds);
        return row;
    });
}

function limiters({ limits }: Occupancy): Child[] {
    return limits
        .filter(({ binds }) => binds)
        .flatMap(({ resource }, at) => [at > 0 ? " and " : "", html("b", { "data-resource": resource }, resource)]);
}

function residents({ blocks, warps, allocatedRegisters, allocatedSharedBytes }: Occupancy, mostWarps: number): string {
    const registers = allocatedRegisters > 0 ? `${count(allocatedRegisters)} registers and ` : "";
    const shared = allocatedSharedBytes > 0 ? `${bytes(allocatedSharedBytes)} of` : "no";
    return (
        `A multiprocessor holds ${counted(blocks, "block")} (${count(warps)} of ${count(mostWarps)} warps). ` +
        `Each takes ${registers}${shared} shared memory.`
    );
}

function adviceLines(occupancy: Occupancy, advice: Advice): string[] {
    const lines = [`${capitalized(advice.saving)}.`];
    if (advice.bestFraction > occupancy.fraction)
        lines.push(`A block of ${counted(advice.bestThreads, "thread")} gives ${percent(advice.bestFraction)}.`);
    else lines.push("No other block size does better.");
    const spare = [
        ...(advice.spareRegisters > 0 ? [counted(advice.spareRegisters, "more register")] : []),
        ...(advice.spareSharedBytes > 0 ? [counted(advice.spareSharedBytes, "more shared byte")] : []),
    ];
    if (spare.length > 0) lines.push(`There is room for ${spare.join(" and ")}.`);
    return lines;
}

export class OccupancyPanel {
    private readonly charts = [0, 1, 2].map(() => new Chart(byId("charts")));

    constructor(private readonly planner: Planner) {}

    show(device: Device, launch: Launch): void {
        const { planner } = this;
        const { hasOccupancy, maxThreadsPerMultiprocessor, warpWidth } = planner.limits(device);
        byId("occupancy").classList.toggle("unknown", !hasOccupancy);
        if (!hasOccupancy) {
            byId("occupancy-figure").replaceChildren();
            byId("occupancy-counts").textContent =
                `There is none to show for ${device.name}. Choose a GPU as the target to see this launch on it.`;
            return;
        }
        const occupancy = planner.occupancy(device, launch);
        byId("occupancy-figure").replaceChildren(
            html("strong", {}, percent(occupancy.fraction)),
            html("span", {}, " limited by ", ...limiters(occupancy)),
        );
        const mostWarps = Math.floor(maxThreadsPerMultiprocessor / warpWidth);
        const caveat = launch.registers > 0n ? "" : " The kernel's registers are unknown, and may allow fewer.";
        byId("occupancy-counts").textContent = residents(occupancy, mostWarps) + caveat;
        byId("limits").replaceChildren(...limitRows(occupancy));
        byId("advice").replaceChildren(
            ...adviceLines(occupancy, planner.advice(device, launch)).map((line) => html("li", {}, line)),
        );
        curves(planner, device, launch).forEach((curve, at) => this.charts[at]?.show(curve));
    }
}
