import { byId } from "../dom";
import { AxesField, FieldError, unmarkInputs } from "../fields";
import { count } from "../format";
import { allAxes, axisNames, equal, perAxis, within, type Launch, type Triple } from "../launch";
import type { Planner } from "../planner";
import { blockPicture, gridPicture, type Selection } from "./pictures";
import { View } from "./view";

/** The grid view, the block view, and the choice of block that ties them together. */
export class SpacePanel {
    private readonly shownInputs = byId("shown");
    private readonly shownProblem = byId("shown-problem");
    private readonly isolateButton = byId("isolate");
    private readonly shown;
    private readonly grid;
    private readonly block;
    private selection: Selection = { block: [0n, 0n, 0n], thread: [0n, 0n, 0n], isolated: false };
    private origin: Triple = [0n, 0n, 0n];
    private current: { launch: Launch; warpWidth: number } | null = null;

    constructor(planner: Planner) {
        this.grid = new View(byId("grid-view"), "The grid's blocks in 3-D", {
            move: (block) => this.select({ block }),
            choose: (block) => {
                const again = this.selection.isolated && block !== null && equal(block, this.selection.block);
                this.select(block && !again ? { block, isolated: true } : { isolated: false });
            },
        });
        this.block = new View(byId("block-view"), "The block's threads in 3-D", {
            move: (thread) => this.select({ thread }),
            choose: (thread) => this.select(thread ? { thread } : {}),
        });
        this.shown = new AxesField(this.shownInputs, planner, { name: "Shown block", placeholder: "0" });
        this.shownInputs.addEventListener("input", () => this.readShown());
        this.shownInputs.addEventListener("focusout", () => this.writeShown());
        byId("first").addEventListener("click", () => this.select({ block: [0n, 0n, 0n] }));
        byId("last").addEventListener("click", () =>
            this.select({ block: this.current?.launch.blocks ?? [0n, 0n, 0n] }),
        );
        this.isolateButton.addEventListener("click", () => this.select({ isolated: !this.selection.isolated }));
    }

    /** `launch` must be valid. */
    show(launch: Launch, warpWidth: number): void {
        this.current = { launch, warpWidth };
        this.select({});
        if (this.shownProblem.textContent) this.readShown();
    }

    /** An index past the end selects the last. */
    select(change: Partial<Selection>): void {
        this.selection = { ...this.selection, ...change };
        if (change.block) this.sayOfShown("");
        if (!this.current) return;
        const { launch, warpWidth } = this.current;
        this.selection.block = within(launch.blocks, this.selection.block);
        this.selection.thread = within(launch.threads, this.selection.thread);
        const grid = gridPicture(launch, this.selection, this.origin);
        this.origin = grid.layout.origin;
        this.grid.show(grid);
        this.block.show(blockPicture(launch, this.selection, warpWidth));
        this.isolateButton.setAttribute("aria-pressed", String(this.selection.isolated));
        if (!this.shownInputs.contains(document.activeElement)) this.writeShown();
    }

    private readShown(): void {
        this.sayOfShown("");
        try {
            this.select({ block: this.typedBlock() });
        } catch (error) {
            if (!(error instanceof FieldError)) throw error;
            this.sayOfShown(error.message);
        }
    }

    /** Throws a FieldError unless the grid has it. */
    private typedBlock(): Triple {
        const typed = this.shown.read();
        const block = perAxis((axis) => typed[axis] ?? 0n);
        const blocks = this.current?.launch.blocks ?? [0n, 0n, 0n];
        const axis = allAxes.find((each) => block[each] >= blocks[each]);
        if (axis === undefined) return block;
        this.shown.mark(axis);
        throw new FieldError(
            `There is no block ${count(block[axis])} along ${axisNames[axis]}: the grid has ${count(blocks[axis])}, counted from 0.`,
        );
    }

    /** Text that is wrong stays for the user to mend. */
    private writeShown(): void {
        if (!this.shownProblem.textContent) this.shown.write(this.selection.block);
    }

    /** While there is a problem, no block's threads are shown. */
    private sayOfShown(problem: string): void {
        if (!problem) unmarkInputs(this.shownInputs);
        this.shownProblem.textContent = problem;
    }
}
