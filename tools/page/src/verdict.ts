// What Suri does with a launch, and where CUDA would differ.
import { byId, html } from "./dom";
import type { Place } from "./form";
import { bytes, count, counted, shape } from "./format";
import { allAxes, axisNames, cudaStaticBytes, product, rankOf, uncovered, type Launch } from "./launch";
import type { Device, Planner, Refusal } from "./planner";

export interface Verdict {
    /** With "caution" Suri accepts the launch, but it may not do what was meant. */
    level: "valid" | "caution" | "refused";
    message: string;
    note?: string;
    /** The inputs that are at fault. */
    places?: Place[];
}

/** The library counts axes from the slowest, and the page has them as x, y and z. */
function inPagesAxes(reason: string, rank: number): string {
    return reason
        .replace(/on axis (\d)/, (_, axis: string) => `along ${axisNames[rank - 1 - Number(axis)] ?? ""}`)
        .replace(/\d+( x \d+)+/g, (axes) => axes.split(" x ").reverse().join(" × "))
        .replace(/ Axes run from the slowest.*/, "");
}

function placesOf({ check }: Refusal, reason: string, launch: Launch): Place[] {
    if (check === "shared") return (["staticSharedBytes", "dynamicSharedBytes"] as const).filter((key) => launch[key]);
    const sizes = launch[check];
    const candidates = [
        allAxes.filter((axis) => reason.includes(`along ${axisNames[axis]}`)),
        allAxes.filter((axis) => sizes[axis] === 0n),
        allAxes.filter((axis) => sizes[axis] > 1n),
    ];
    return (candidates.find((axes) => axes.length > 0) ?? []).map((axis) => ({ shape: check, axis }));
}

function refusalOf(planner: Planner, device: Device, launch: Launch): { reason: string; places: Place[] } | null {
    const { maxRegistersPerThread: most, hasOccupancy } = planner.limits(device);
    if (most > 0 && launch.registers > most) {
        const reason =
            `no kernel has ${count(launch.registers)} registers, in Suri or in CUDA and HIP. ` +
            `The compiler stops at ${count(most)} a thread, and spills the rest to local memory.`;
        return { reason, places: ["registers"] };
    }
    const refusal = planner.refusal(device, launch);
    if (refusal) {
        const reason = inPagesAxes(refusal.reason, rankOf(launch));
        return { reason, places: placesOf(refusal, reason, launch) };
    }
    const { blocks, limitedBy } = planner.occupancy(device, launch);
    if (!hasOccupancy || blocks > 0) return null;
    const places: Record<string, Place[]> = { registers: ["registers"], "scalar registers": ["scalarRegisters"] };
    return { reason: `no block fits, for want of ${limitedBy}.`, places: places[limitedBy] ?? [] };
}

function cautionsOf(planner: Planner, device: Device, launch: Launch): string[] {
    if (product(launch.blocks) === 0n)
        return ["Suri runs nothing for a grid of no blocks, and gives no error. CUDA and HIP refuse it."];
    const cautions = [];
    if (planner.limits(device).isNvidia && launch.staticSharedBytes > cudaStaticBytes)
        cautions.push(
            `CUDA does not compile ${bytes(Number(launch.staticSharedBytes))} of static shared memory: ` +
                `it ends at ${bytes(Number(cudaStaticBytes))}, except on variants such as sm_90a. ` +
                "Suri puts so large a Shared in dynamic memory by itself.",
        );
    const { items, blocks } = uncovered(launch);
    if (items > 0n)
        cautions.push(
            `${counted(items, "item has", "items have")} no thread unless the kernel loops; ` +
                `a grid of ${shape(blocks.slice(0, rankOf({ ...launch, blocks })))} covers them.`,
        );
    return cautions;
}

function residenceNote(planner: Planner, device: Device, launch: Launch): string {
    if (!launch.cooperative) return "";
    if (!device.figures) return "Whether the whole grid is resident depends on a device's multiprocessors.";
    return planner.limits(device).hasOccupancy ? "" : "Whether the whole grid is resident is not checked.";
}

/** `kernelName` is given only for a launch that is as a file has it. */
export function judge(planner: Planner, device: Device, launch: Launch, kernelName?: string): Verdict {
    const refusal = refusalOf(planner, device, launch);
    if (refusal) {
        const message = `Cannot launch ${kernelName ?? "this"} on ${device.name}: ${refusal.reason}`;
        return { level: "refused", message, places: refusal.places };
    }
    const cautions = cautionsOf(planner, device, launch);
    const note = residenceNote(planner, device, launch);
    if (cautions.length > 0) return { level: "caution", message: cautions.join(" "), note };
    return {
        level: "valid",
        message: `A valid launch${kernelName ? ` of ${kernelName}` : ""} on ${device.name}.`,
        note,
    };
}

/** A refusal withdraws all figures. */
export function showVerdict({ level, message, note = "" }: Verdict): void {
    byId("viewer").dataset.level = level;
    const verdict = byId("verdict");
    // A live region is read out whenever it is written.
    if (verdict.textContent !== message + note)
        verdict.replaceChildren(html("span", {}, message), html("small", {}, note));
}
