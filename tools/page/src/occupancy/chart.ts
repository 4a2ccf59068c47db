import { html, svg } from "../dom";
import { percent } from "../format";
import { clamp } from "../launch";
import type { Curve, Point } from "./curves";

const height = 156;
/** The halves put each gridline on a row of pixels. */
const margin = { left: 38, right: 12, top: 10.5, bottom: 21.5 };

/** A step chart of occupancy. Each step has the colour of the resource that limits it. */
export class Chart {
    private readonly heading = html("h3");
    private readonly reading = html("p", { class: "reading" });
    private readonly plot = svg("svg", { height, role: "slider", tabindex: 0, "aria-valuemin": 0 });
    private readonly probe = svg("g", { class: "probe" });
    private curve: Curve | null = null;
    private probed: Point | undefined;
    private width = 0;

    constructor(parent: HTMLElement) {
        parent.append(html("figure", {}, html("figcaption", {}, this.heading, this.reading), this.plot));
        new ResizeObserver(() => {
            this.width = this.plot.clientWidth;
            this.draw();
        }).observe(this.plot);
        for (const type of ["pointerdown", "pointermove"] as const)
            this.plot.addEventListener(type, (event) =>
                this.read(this.pointAt(event.clientX - this.plot.getBoundingClientRect().left)),
            );
        // A finger leaves as it lifts, and has hidden the chart until then.
        this.plot.addEventListener("pointerleave", (event) => {
            if (event.pointerType === "mouse") this.read();
        });
        this.plot.addEventListener("blur", () => this.read());
        this.plot.addEventListener("keydown", (event) => this.step(event));
    }

    show(curve: Curve): void {
        this.curve = curve;
        this.heading.replaceChildren(curve.title, " ", html("small", {}, curve.unit));
        this.draw();
    }

    private x(value: number): number {
        const share = Math.min(value / (this.curve?.most ?? 1), 1);
        return margin.left + share * (this.width - margin.left - margin.right);
    }

    private y(fraction: number): number {
        return margin.top + (1 - fraction) * (height - margin.top - margin.bottom);
    }

    private draw(): void {
        const { curve } = this;
        if (!curve) return;
        this.read();
        this.plot.setAttribute("aria-label", `Occupancy against ${curve.title.toLowerCase()}`);
        this.plot.setAttribute("aria-valuemax", String(curve.most));
        this.plot.replaceChildren();
        if (curve.points.length === 0 || this.width === 0) return;
        this.plot.append(...this.axes(curve), ...this.steps(curve), this.probe);
        if (curve.current) this.plot.append(svg("g", { class: "current" }, this.marker(curve.current)));
    }

    private axes({ most, scale }: Curve): SVGElement[] {
        const nodes: SVGElement[] = [];
        for (const fraction of [0, 0.25, 0.5, 0.75, 1]) {
            const y = this.y(fraction);
            nodes.push(
                svg("path", {
                    class: fraction === 0 ? "baseline" : "gridline",
                    d: `M${margin.left},${y}H${this.x(most)}`,
                }),
            );
            if (fraction % 0.5 === 0)
                nodes.push(svg("text", { x: margin.left - 7, y: y + 4, "text-anchor": "end" }, percent(fraction)));
        }
        const step = 2 ** Math.ceil(Math.log2(most / 5));
        // 255 registers end where the tick of 256 would stand.
        for (let tick = 0; tick <= most + 1; tick += Math.max(step, 1)) {
            const value = Math.min(tick, most);
            nodes.push(
                svg("text", { x: this.x(value), y: height - 5, "text-anchor": "middle" }, String(value / scale)),
            );
        }
        return nodes;
    }

    private steps({ points }: Curve): SVGElement[] {
        return points.map(({ value, occupancy }, at) => {
            const before = points[at - 1];
            const [left, right, y] = [
                Math.round(this.x(before?.value ?? 0)),
                Math.round(this.x(value)),
                this.y(occupancy.fraction),
            ];
            const rise = this.y((before?.occupancy ?? occupancy).fraction);
            return svg(
                "g",
                { "data-resource": occupancy.limitedBy },
                svg("path", { class: "area", d: `M${left},${this.y(0)}V${y}H${right}V${this.y(0)}` }),
                svg("path", { class: "line", d: `M${left},${rise}V${y}H${right}` }),
            );
        });
    }

    private marker({ value, occupancy }: Point): SVGElement {
        const [cx, cy] = [this.x(value), this.y(occupancy.fraction)];
        const stem = svg("path", { d: `M${cx},${cy}V${this.y(0)}` });
        return svg("g", { "data-resource": occupancy.limitedBy }, stem, svg("circle", { cx, cy, r: 5 }));
    }

    /** The end of the step at that place. */
    private pointAt(pixel: number): Point | undefined {
        const { points = [], most = 0 } = this.curve ?? {};
        return points.find(({ value }) => this.x(value) >= clamp(pixel, 0, this.x(most)));
    }

    private step(event: KeyboardEvent): void {
        const points = this.curve?.points ?? [];
        const from = (this.probed ?? this.curve?.current)?.value ?? 0;
        const targets: Record<string, Point | undefined> = {
            ArrowLeft: points.findLast(({ value }) => value < from) ?? points[0],
            ArrowRight: points.find(({ value }) => value > from) ?? points.at(-1),
            Home: points[0],
            End: points.at(-1),
            Escape: undefined,
        };
        if (!(event.key in targets)) return;
        event.preventDefault();
        this.read(targets[event.key]);
    }

    /** Spells out a point, or else the current one. */
    private read(probed?: Point): void {
        const { curve } = this;
        if (!curve) return;
        this.probed = probed;
        const point = probed ?? curve.current;
        this.probe.replaceChildren(...(probed ? [this.marker(probed)] : []));
        if (curve.points.length === 0) this.reading.replaceChildren("This device's limit is unknown.");
        else if (!point) this.reading.replaceChildren("The kernel's use is unknown.");
        else {
            const { fraction, limitedBy } = point.occupancy;
            const limiter = html("span", { "data-resource": limitedBy }, limitedBy);
            this.reading.replaceChildren(
                html("b", {}, percent(fraction)),
                ` at ${curve.describe(point.value)}, limited by `,
                limiter,
            );
        }
        this.plot.setAttribute("aria-valuenow", String(point?.value ?? 0));
        this.plot.setAttribute("aria-valuetext", this.reading.textContent);
    }
}
