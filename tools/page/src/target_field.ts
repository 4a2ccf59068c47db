import { html } from "./dom";
import { FieldError, markInput } from "./fields";
import type { Device, Planner } from "./planner";

/** The choice of a report's device, an architecture or a product. */
export class TargetField {
    private devices = new Map<string, Device>();

    constructor(
        private readonly select: HTMLSelectElement,
        private readonly planner: Planner,
    ) {
        this.offer([]);
    }

    /** Lists a report's devices before the library's targets, and chooses none. */
    offer(reported: Device[]): void {
        const { targets, products } = this.planner;
        const isNvidia = ({ architecture }: Device) => architecture.startsWith("sm_");
        const isAmd = (device: Device) => !isNvidia(device);
        // A product has an entry of its own, since a browser finds what is typed only at the start of one.
        const groups: [string, Device[]][] = [
            ["In the report", reported],
            ["NVIDIA architectures", targets.filter(isNvidia)],
            ["AMD architectures", targets.filter(isAmd)],
            ["NVIDIA products", products.filter(isNvidia)],
            ["AMD products", products.filter(isAmd)],
        ];
        this.devices = new Map();
        const option = (device: Device, at: number) => {
            const value = device.figures ? `${device.architecture}@${at}` : device.name;
            this.devices.set(value, device);
            return html("option", { value }, device.label);
        };
        this.select.replaceChildren();
        for (const [label, devices] of groups.filter(([, devices]) => devices.length > 0)) {
            const group = this.select.appendChild(html("optgroup", { label }));
            devices.forEach((device, at) => group.append(option(device, at)));
        }
        this.write(undefined);
    }

    /** Throws a FieldError if none is chosen. */
    read(): Device {
        const device = this.devices.get(this.select.value);
        if (device) return device;
        markInput(this.select);
        throw new FieldError("Choose a target.");
    }

    write(device: Device | undefined): void {
        this.select.selectedIndex = device ? [...this.devices.values()].indexOf(device) : -1;
    }

    /** From an entry's value. The architecture stands in for the device of a report that is not open. */
    restore(value: string): void {
        this.write(this.devices.get(value) ?? this.planner.findTarget(value.replace(/@\d+$/, "")));
    }
}
