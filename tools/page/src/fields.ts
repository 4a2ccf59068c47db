// Text inputs for numbers, which take them as the command does.
import { html } from "./dom";
import { axisNames, perAxis, type Axis, type PerAxis } from "./launch";
import type { Planner } from "./planner";

/** An input that cannot be used. It has been marked. */
export class FieldError extends Error {}

const numberHint = "a whole number from 0 to 2^63-1, such as 256 or 48K";

export function markInput(input: Element): void {
    input.setAttribute("aria-invalid", "true");
}

export function unmarkInputs(parent: Element): void {
    for (const input of parent.querySelectorAll("[aria-invalid]")) input.removeAttribute("aria-invalid");
}

export class NumberField {
    constructor(
        readonly input: HTMLInputElement,
        private readonly name: string,
        private readonly planner: Planner,
        private readonly step = 1n,
    ) {
        input.maxLength = 64;
        input.addEventListener("keydown", (event) => {
            if (event.key !== "ArrowUp" && event.key !== "ArrowDown") return;
            event.preventDefault();
            this.stepBy(event.key === "ArrowUp" ? this.step : -this.step);
        });
    }

    get text(): string {
        return this.input.value.trim();
    }

    /** Null if it is blank. Throws a FieldError if it holds no number. */
    read(): bigint | null {
        const value = this.parse();
        if (value === undefined) throw this.refusal(`Give ${numberHint}.`);
        return value;
    }

    write(value: bigint | string | null): void {
        this.input.value = value === null ? "" : String(value);
    }

    mark(): void {
        markInput(this.input);
    }

    refusal(advice: string): FieldError {
        this.mark();
        return new FieldError(`${this.name} is “${this.text}”. ${advice}`);
    }

    private parse(): bigint | null | undefined {
        return this.text === "" ? null : this.planner.parseNumber(this.text);
    }

    private stepBy(step: bigint): void {
        const value = this.parse();
        if (value === undefined) return;
        const next = (value ?? this.planner.parseNumber(this.input.placeholder) ?? 0n) + step;
        this.write(next < 0n ? 0n : next);
        this.input.dispatchEvent(new Event("input", { bubbles: true }));
    }
}

interface AxesOptions {
    name: string;
    placeholder: string;
    /** Whether no axis has thousands, so that "2,128" can only be a shape. */
    isSmall?: boolean;
}

/** Inputs for x, y and z. The first also takes a whole shape, as "16x16", which is spread out once it is left. */
export class AxesField {
    private readonly fields: PerAxis<NumberField>;

    constructor(
        parent: HTMLElement,
        private readonly planner: Planner,
        private readonly options: AxesOptions,
    ) {
        this.fields = perAxis((axis) => {
            const label = `${options.name} ${axisNames[axis]}`;
            const name = `${parent.id}.${axisNames[axis]}`;
            const input = html("input", {
                name,
                "aria-label": label,
                placeholder: options.placeholder,
                autocomplete: "off",
            });
            parent.append(html("label", { class: "axis" }, html("span", {}, axisNames[axis]), input));
            return new NumberField(input, label, planner);
        });
        this.fields[0].input.addEventListener("change", () => {
            if (this.typedAxes().length < 2) return;
            this.write(this.read());
            this.fields[0].input.dispatchEvent(new Event("input", { bubbles: true }));
        });
    }

    /** Null for a blank axis. Throws a FieldError for the first input that cannot be read. */
    read(): PerAxis<bigint | null> {
        const [x, y, z] = this.fields;
        const typed = this.typedAxes();
        if (typed.length > 1) return perAxis((axis) => typed[axis] ?? null);
        if (typed.length === 1 || x.text === "") return [typed[0] ?? null, y.read(), z.read()];
        throw x.refusal(
            this.planner.parseShape(x.text)
                ? "Its commas could part axes or group digits. Leave them out of a number, and put x between axes."
                : `Give ${numberHint}, or a shape such as 16x16.`,
        );
    }

    write(values: PerAxis<bigint | null>): void {
        perAxis((axis) => this.fields[axis].write(values[axis]));
    }

    /** Marks the input that holds the axis. */
    mark(axis: Axis): void {
        this.fields[this.typedAxes().length > 1 ? 0 : axis].mark();
    }

    /** Those in the first input; none unless it can be read in just one way. */
    private typedAxes(): bigint[] {
        const shape = this.planner.parseShape(this.fields[0].text);
        return shape && (this.options.isSmall || !shape.ambiguous) ? shape.axes : [];
    }
}
