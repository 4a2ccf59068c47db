import { Address } from "./address";
import { CodePanel } from "./code";
import { FieldError } from "./fields";
import { Form, type Draft } from "./form";
import { OccupancyPanel } from "./occupancy/panel";
import type { Device, Planner } from "./planner";
import { SpacePanel } from "./space/panel";
import { showTotals } from "./summary";
import { judge, showVerdict, type Verdict } from "./verdict";

/** A launch to show. Without a device the user has to choose one. */
export interface Subject {
    launch: Draft;
    device: Device | undefined;
    kernelName?: string;
    note?: string;
    /** Called once the form holds anything else. */
    onLeave?: () => void;
}

/** It is only a shape, so that nothing of it stays unnoticed in a launch of the user's own. */
const example: Draft = {
    blocks: [12n, 8n, 2n],
    threads: [16n, 8n, 2n],
    problem: [null, null, null],
    cooperative: false,
    registers: 0n,
    scalarRegisters: 0n,
    staticSharedBytes: 0n,
    dynamicSharedBytes: 0n,
};

/** The form, and everything that follows from it. */
export class Viewer {
    readonly address;
    private readonly form;
    private readonly spaces;
    private readonly occupancy;
    private readonly code = new CodePanel();
    /** What the form holds, until the first edit. */
    private subject: Subject | null = null;

    constructor(private readonly planner: Planner) {
        this.form = new Form(planner, () => {
            this.leaveSubject();
            this.address.save();
            this.update();
        });
        this.address = new Address(this.form.element, () => this.loadAddress());
        this.spaces = new SpacePanel(planner);
        this.occupancy = new OccupancyPanel(planner);
        this.reset([]);
        this.spaces.select({ block: [10n, 3n, 1n] });
    }

    /** Starts again from the example, with a report's devices among the targets. */
    reset(devices: Device[]): void {
        this.form.target.offer(devices);
        this.load({ launch: example, device: this.planner.findTarget("sm_90") });
    }

    load(subject: Subject): void {
        this.leaveSubject();
        this.subject = subject;
        this.form.target.write(subject.device);
        this.form.write(subject.launch);
        this.spaces.select({ block: [0n, 0n, 0n], thread: [0n, 0n, 0n], isolated: false });
        this.update();
    }

    /** Does nothing if the address has no launch. */
    loadAddress(): void {
        const texts = this.address.read();
        if (!texts) return;
        this.leaveSubject();
        this.form.target.restore(texts.get("target") ?? "");
        this.form.writeTexts(texts);
        this.update();
    }

    update(): void {
        const verdict = this.showForm();
        showVerdict({ ...verdict, note: [verdict.note, this.subject?.note].filter(Boolean).join(" ") });
    }

    private showForm(): Verdict {
        try {
            const { device, launch } = this.form.read();
            const verdict = judge(this.planner, device, launch, this.subject?.kernelName);
            verdict.places?.forEach((place) => this.form.mark(place));
            if (verdict.level === "refused") return verdict;
            const { warpWidth } = this.planner.limits(device);
            showTotals(launch, warpWidth);
            this.spaces.show(launch, warpWidth);
            this.occupancy.show(device, launch);
            this.code.show(launch);
            return verdict;
        } catch (error) {
            if (!(error instanceof FieldError)) throw error;
            return { level: "refused", message: error.message };
        }
    }

    private leaveSubject(): void {
        this.subject?.onLeave?.();
        this.subject = null;
    }
}
