import { byId, html } from "../dom";
import { count, counted, duration, percent } from "../format";
import type { Device, Planner } from "../planner";
import type { Viewer } from "../viewer";
import { kernelColumns, launchColumns } from "./columns";
import { cut, type Kernel, type LaunchGroup, type Report } from "./report";
import { Table } from "./table";

const mostWarnings = 8;

function launchFacts({ kernels, launches }: Report): string {
    const timed = kernels.reduce((sum, kernel) => sum + kernel.timedLaunches, 0);
    const seconds = kernels.reduce((sum, kernel) => sum + kernel.seconds, 0);
    const all = counted(launches, "launch", "launches");
    if (timed === 0) return launches > 0 ? `${all}, with no time` : "";
    return timed < launches
        ? `${all}, of which ${count(timed)} timed, in ${duration(seconds)}`
        : `${all} in ${duration(seconds)}`;
}

function graphFacts({ graphs, otherSeconds, seconds }: Report): string {
    const replays = counted(graphs.launches, "graph replay");
    if (graphs.seconds === 0) return graphs.launches > 0 ? `${replays}, with no time` : "";
    const other = `${duration(otherSeconds)} (${percent(otherSeconds / seconds)} of all time)`;
    return `${replays} in ${duration(graphs.seconds)}, of which ${other} in no kernel's row`;
}

function facts(report: Report): string {
    const { devices, kernels } = report;
    const places =
        devices.length > 0 ? devices.map(({ label }) => label) : kernels.map(({ architecture }) => cut(architecture));
    const someTargets = [...new Set(places)].slice(0, 16).join(", ");
    return [someTargets, counted(kernels.length, "kernel"), launchFacts(report), graphFacts(report)]
        .filter(Boolean)
        .join(" · ");
}

function warningItems({ warnings }: Report): HTMLElement[] {
    const rest = warnings.length > mostWarnings ? [`${counted(warnings.length - mostWarnings, "more warning")}.`] : [];
    return [...warnings.slice(0, mostWarnings), ...rest].map((warning) => html("li", {}, warning));
}

function launchesNote({ groups, launches }: Report): string {
    const kept = groups.reduce((sum, group) => sum + group.launches, 0);
    const cap =
        kept < launches
            ? ` The report lists only ${count(kept)} of ${count(launches)}; the kernels' totals count all.`
            : "";
    return `Those of one shape share a row. Choose one to load it into the viewer.${cap}`;
}

/** What the viewer's launch does not have from the file. */
function gapsOf(kernel: Kernel, group: LaunchGroup | undefined, device: Device | undefined): string {
    return [
        !device && `Suri has no limits for ${cut(kernel.architecture) || "this kernel's architecture"}.`,
        kernel.staticSharedBytes === null && "The file does not have this kernel's static shared bytes.",
        !group && "No launch of it is recorded, so the shape is an example.",
    ]
        .filter(Boolean)
        .join(" ");
}

function longest<T extends { seconds: number }>(rows: T[]): T | undefined {
    return rows.reduce<T | undefined>((best, row) => (best && best.seconds >= row.seconds ? best : row), undefined);
}

/** The tables of one report. */
export class ReportPanel {
    private readonly kernels: Kernel[];
    private readonly kernelTable;
    private readonly launchTable;

    constructor(
        private readonly report: Report,
        private readonly planner: Planner,
        private readonly viewer: Viewer,
    ) {
        const collator = new Intl.Collator("en");
        this.kernels = [...report.kernels].sort(
            (a, b) => collator.compare(a.module, b.module) || collator.compare(a.name, b.name),
        );
        this.kernelTable = new Table("Kernels", kernelColumns(report), this.kernels, (kernel, byPointer) =>
            this.choose(kernel, this.longestGroupOf(kernel), byPointer),
        );
        this.launchTable = new Table("Launches", launchColumns(report), report.groups, (group, byPointer) =>
            this.choose(group.kernel, group, byPointer),
        );
    }

    /** Replaces any earlier report, and loads the kernel that took the most time. */
    open(): void {
        const { report } = this;
        document.title = `${report.program || "Report"} · Suri`;
        byId("program").textContent = report.program || "Report";
        byId("report-facts").textContent = facts(report);
        byId("warnings").replaceChildren(...warningItems(report));
        byId("launches-note").textContent = launchesNote(report);
        byId("kernels").replaceChildren(this.kernelTable.element);
        byId("launches").replaceChildren(this.launchTable.element);
        byId("launches-part").hidden = report.groups.length === 0;
        byId("report").hidden = false;

        const filter = byId("filter", HTMLInputElement);
        filter.value = "";
        filter.oninput = () => this.filter(filter.value);
        this.filter("");

        this.viewer.reset(report.devices);
        const launched = this.kernels.filter(({ launches }) => launches > 0);
        const kernel = longest(launched) ?? this.kernels[0];
        if (kernel) this.load(kernel, this.longestGroupOf(kernel));
    }

    private filter(query: string): void {
        this.kernelTable.filter(query);
        this.launchTable.filter(query);
    }

    private longestGroupOf(kernel: Kernel): LaunchGroup | undefined {
        return longest(this.report.groups.filter((group) => group.kernel === kernel));
    }

    /** The keyboard stays in the table, so that the next row is one key away. */
    private choose(kernel: Kernel, group: LaunchGroup | undefined, byPointer: boolean): void {
        this.load(kernel, group);
        this.viewer.address.save();
        if (byPointer) byId("shape").scrollIntoView({ block: "nearest" });
    }

    private mark(kernel?: Kernel, group?: LaunchGroup): void {
        this.kernelTable.mark(kernel);
        this.launchTable.mark(group);
    }

    private load(kernel: Kernel, group: LaunchGroup | undefined): void {
        const device = kernel.device ?? this.planner.findTarget(kernel.architecture);
        const exampleThreads = BigInt(Math.min(kernel.maxThreadsPerBlock ?? 256, 256) || 256);
        this.viewer.load({
            device,
            kernelName: kernel.shown.name,
            note: gapsOf(kernel, group, device),
            onLeave: () => this.mark(),
            launch: {
                blocks: group?.blocks ?? [256n, 1n, 1n],
                threads: group?.threads ?? [exampleThreads, 1n, 1n],
                problem: [null, null, null],
                cooperative: group?.cooperative ?? false,
                registers: BigInt(kernel.registers ?? 0),
                scalarRegisters: BigInt(kernel.scalarRegisters ?? 0),
                staticSharedBytes: kernel.staticSharedBytes === null ? null : BigInt(kernel.staticSharedBytes),
                dynamicSharedBytes: BigInt(group?.dynamicSharedBytes ?? 0),
            },
        });
        this.mark(kernel, group);
    }
}
