const grouped = new Intl.NumberFormat("en-US");
const threeDigits = new Intl.NumberFormat("en-US", { maximumSignificantDigits: 3, minimumSignificantDigits: 3 });
/** As the command rounds. */
const upToThreeDigits = new Intl.NumberFormat("en-US", { maximumSignificantDigits: 3, roundingMode: "halfEven" });

export function count(value: number | bigint): string {
    return grouped.format(value);
}

/** "1 block", "2 blocks". */
export function counted(value: number | bigint, one: string, many = `${one}s`): string {
    return `${count(value)} ${Number(value) === 1 ? one : many}`;
}

export function percent(fraction: number): string {
    return fraction > 0 && fraction < 0.0001 ? "<0.01%" : `${upToThreeDigits.format(fraction * 100)}%`;
}

/** Exact: in KiB only where that is a whole number. */
export function bytes(value: number): string {
    return value > 0 && value % 1024 === 0 ? `${count(value / 1024)} KiB` : `${count(value)} B`;
}

export function duration(seconds: number): string {
    if (seconds >= 1) return `${threeDigits.format(seconds)} s`;
    if (seconds >= 1e-3) return `${threeDigits.format(seconds * 1e3)} ms`;
    return `${threeDigits.format(seconds * 1e6)} µs`;
}

export function shape(axes: readonly bigint[]): string {
    return axes.map(count).join(" × ");
}

/** Without separators of thousands, which would read as more axes. */
export function coordinates(axes: readonly bigint[]): string {
    return axes.length === 1 ? axes.map(count).join() : `(${axes.join(", ")})`;
}
