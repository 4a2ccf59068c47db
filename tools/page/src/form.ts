import { byId } from "./dom";
import { AxesField, FieldError, NumberField, unmarkInputs } from "./fields";
import { perAxis, type Axis, type Launch, type Triple } from "./launch";
import type { Device, Planner } from "./planner";
import { TargetField } from "./target_field";

const shapes = ["blocks", "threads", "problem"] as const;
const figures = ["registers", "scalarRegisters", "staticSharedBytes", "dynamicSharedBytes"] as const;

/** One input of the form. */
export type Place = (typeof figures)[number] | { shape: (typeof shapes)[number]; axis: Axis };

/** A launch for the form. Static shared bytes that are null are unknown, where a blank would mean none. */
export type Draft = Omit<Launch, "staticSharedBytes"> & { staticSharedBytes: bigint | null };

/** The inputs that describe a launch and where it runs. */
export class Form {
    readonly element = byId("form", HTMLFormElement);
    readonly target;
    private readonly cooperative = byId("cooperative", HTMLInputElement);
    private readonly fields;

    constructor(
        private readonly planner: Planner,
        onEdit: () => void,
    ) {
        const number = (id: string, name: string, step?: bigint) =>
            new NumberField(byId(id, HTMLInputElement), name, planner, step);
        this.target = new TargetField(byId("target", HTMLSelectElement), planner);
        this.fields = {
            blocks: new AxesField(byId("grid"), planner, { name: "Grid", placeholder: "1" }),
            threads: new AxesField(byId("block"), planner, { name: "Block", placeholder: "1", isSmall: true }),
            problem: new AxesField(byId("problem"), planner, { name: "Problem size", placeholder: "any" }),
            registers: number("registers", "Registers"),
            scalarRegisters: number("scalar", "Scalar registers"),
            staticSharedBytes: number("static", "Static shared bytes", 1024n),
            dynamicSharedBytes: number("dynamic", "Dynamic shared bytes", 1024n),
        };
        this.element.addEventListener("input", onEdit);
        this.element.addEventListener("submit", (event) => event.preventDefault());
        byId("clear").addEventListener("click", () => {
            this.writeTexts(new URLSearchParams());
            onEdit();
        });
    }

    /** Throws a FieldError for the first input that cannot be used. */
    read(): { device: Device; launch: Launch } {
        const { fields } = this;
        unmarkInputs(this.element);
        const device = this.target.read();
        const { hasScalarRegisters } = this.planner.limits(device);
        byId("scalar-row").hidden = !hasScalarRegisters;
        const launch = {
            blocks: this.readShape("blocks", "The grid is blank. Suri and CUDA both need its size, in blocks."),
            threads: this.readShape("threads", "The block is blank. Suri and CUDA both need its size, in threads."),
            problem: fields.problem.read(),
            cooperative: this.cooperative.checked,
            registers: fields.registers.read() ?? 0n,
            scalarRegisters: (hasScalarRegisters ? fields.scalarRegisters.read() : null) ?? 0n,
            staticSharedBytes: fields.staticSharedBytes.read() ?? 0n,
            dynamicSharedBytes: fields.dynamicSharedBytes.read() ?? 0n,
        };
        return { device, launch };
    }

    write(launch: Draft): void {
        for (const key of shapes) this.fields[key].write(launch[key]);
        for (const key of figures) this.fields[key].write(launch[key] === 0n ? null : (launch[key] ?? "unknown"));
        this.cooperative.checked = launch.cooperative;
    }

    /** By the inputs' names. The target stays. */
    writeTexts(texts: URLSearchParams): void {
        for (const input of this.element.querySelectorAll("input")) {
            if (input.type === "checkbox") input.checked = texts.has(input.name);
            else input.value = texts.get(input.name)?.slice(0, input.maxLength) ?? "";
        }
    }

    mark(place: Place): void {
        if (typeof place === "string") this.fields[place].mark();
        else this.fields[place.shape].mark(place.axis);
    }

    private readShape(shape: "blocks" | "threads", ifBlank: string): Triple {
        const axes = this.fields[shape].read();
        if (axes.some((size) => size !== null)) return perAxis((axis) => axes[axis] ?? 1n);
        this.mark({ shape, axis: 0 });
        throw new FieldError(ifBlank);
    }
}
