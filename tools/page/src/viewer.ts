import { CodePanel } from "./code";
import { byId } from "./dom";
import { FieldError } from "./fields";
import { Form } from "./form";
import { rankOf, type Launch } from "./launch";
import { OccupancyPanel } from "./occupancy/panel";
import type { Device, Planner } from "./planner";
import { SpacePanel } from "./space/panel";
import { axisKey, showTotals, showVerdict } from "./summary";

/** A launch to show. Without a device the target stays as it is. */
export interface Subject {
    launch: Launch;
    device: Device | undefined;
    kernelName?: string;
    note?: string;
}

const example: Launch = {
    blocks: [12n, 8n, 2n],
    threads: [16n, 8n, 2n],
    problem: [172n, 60n, 4n],
    cooperative: false,
    registers: 41n,
    scalarRegisters: 0n,
    staticSharedBytes: 0n,
    dynamicSharedBytes: 16384n,
};

/** The form, and everything that follows from it. */
export class Viewer {
    private readonly form;
    private readonly spaces;
    private readonly occupancy;
    private readonly code = new CodePanel();
    private kernelName = "";
    /** About the subject as it was loaded, until the first edit. */
    private note = "";

    constructor(private readonly planner: Planner) {
        this.form = new Form(planner, () => {
            this.note = "";
            this.update();
        });
        this.spaces = new SpacePanel(planner);
        this.occupancy = new OccupancyPanel(planner);
        this.load({ launch: example, device: planner.findTarget("sm_90") });
        this.spaces.select({ block: [10n, 3n, 1n] });
    }

    offer(devices: Device[]): void {
        this.form.offer(devices);
        this.update();
    }

    load({ launch, device, kernelName = "the kernel", note = "" }: Subject): void {
        this.kernelName = kernelName;
        this.note = note;
        if (device) this.form.device = device;
        this.form.write(launch);
        this.spaces.select({ block: [0n, 0n, 0n], thread: [0n, 0n, 0n], isolated: false });
        this.update();
    }

    update(): void {
        try {
            this.show(this.form.device, this.form.read());
        } catch (error) {
            if (!(error instanceof FieldError)) throw error;
            byId("viewer").dataset.state = "unreadable";
            showVerdict(false, error.message);
        }
    }

    private show(device: Device, launch: Launch): void {
        const { planner } = this;
        const { warpWidth, hasOccupancy } = planner.limits(device);
        const problem = planner.problem(device, launch, this.kernelName);
        byId("viewer").dataset.state = problem === null ? "valid" : "refused";
        showTotals(launch, warpWidth);
        this.occupancy.show(device, launch);
        this.code.show(launch);
        if (problem !== null) {
            showVerdict(false, problem, rankOf(launch) > 1 ? axisKey(launch) : "");
            return;
        }
        this.spaces.show(launch, warpWidth);
        const { blocks, limitedBy } = planner.occupancy(device, launch);
        if (hasOccupancy && blocks === 0)
            showVerdict(false, `No block fits on ${device.name}: the kernel needs too many ${limitedBy}.`);
        else showVerdict(true, `A valid launch of ${this.kernelName} on ${device.name}.`, this.caveat(device, launch));
    }

    private caveat(device: Device, launch: Launch): string {
        if (this.note || !launch.cooperative) return this.note;
        if (!device.figures) return "Whether the whole grid is resident depends on a device's multiprocessors.";
        return this.planner.limits(device).hasOccupancy ? "" : "Whether the whole grid is resident is not checked.";
    }
}
