// A launch and its indices. Axes are x, y, z here; Suri's own order is the reverse. Counts can pass 2^53.

export type Axis = 0 | 1 | 2;
export type PerAxis<T> = readonly [x: T, y: T, z: T];
export type Triple = PerAxis<bigint>;

export const axisNames: PerAxis<string> = ["x", "y", "z"];
export const allAxes: readonly Axis[] = [0, 1, 2];

/** The most static shared memory that CUDA compiles. Past this in all, a kernel must ask for its dynamic memory. */
export const cudaStaticBytes = 48n * 1024n;

export interface Launch {
    blocks: Triple;
    threads: Triple;
    /** An axis without a size leaves no thread idle. */
    problem: PerAxis<bigint | null>;
    cooperative: boolean;
    /** 0 where unknown, as are the scalar registers. */
    registers: bigint;
    scalarRegisters: bigint;
    staticSharedBytes: bigint;
    dynamicSharedBytes: bigint;
}

export function perAxis<T>(make: (axis: Axis) => T): PerAxis<T> {
    return [make(0), make(1), make(2)];
}

export function product([x, y, z]: Triple): bigint {
    return x * y * z;
}

export function equal(a: Triple, b: Triple): boolean {
    return a[0] === b[0] && a[1] === b[1] && a[2] === b[2];
}

export function clamp<T extends number | bigint>(value: T, low: T, high: T): T {
    if (value > high) return high < low ? low : high;
    return value < low ? low : value;
}

/** The index within `extent` that is nearest to `index`. */
export function within(extent: Triple, index: Triple): Triple {
    return perAxis((axis) => clamp(index[axis], 0n, extent[axis] - 1n));
}

export function ceilDiv(a: bigint, b: bigint): bigint {
    return (a + b - 1n) / b;
}

/** The fewest axes that describe the launch. */
export function rankOf({ blocks, threads }: Pick<Launch, "blocks" | "threads">): number {
    return perAxis((axis) => blocks[axis] !== 1n || threads[axis] !== 1n).lastIndexOf(true) + 1 || 1;
}

export function linear([x, y, z]: Triple, extent: Triple): bigint {
    return (z * extent[1] + y) * extent[0] + x;
}

export function gridThreads(launch: Launch): Triple {
    return perAxis((axis) => launch.blocks[axis] * launch.threads[axis]);
}

export function globalIndex(launch: Launch, block: Triple, thread: Triple): Triple {
    return perAxis((axis) => block[axis] * launch.threads[axis] + thread[axis]);
}

export function hasProblem(launch: Launch): boolean {
    return launch.problem.some((size) => size !== null);
}

/** How many items of the problem have no thread, and the least grid that adds threads for them. */
export function uncovered(launch: Launch): { items: bigint; blocks: Triple } {
    const extent = gridThreads(launch);
    const items = perAxis((axis) => launch.problem[axis] ?? extent[axis]);
    return {
        items: product(items) - product(perAxis((axis) => clamp(items[axis], 0n, extent[axis]))),
        blocks: perAxis((axis) =>
            items[axis] > extent[axis] ? ceilDiv(items[axis], launch.threads[axis]) : launch.blocks[axis],
        ),
    };
}

/** How many threads of the box of `extent` that starts at the global index `first` lie outside the problem. */
export function idleThreads(launch: Launch, first: Triple, extent: Triple): bigint {
    const busy = perAxis((axis) => {
        const size = launch.problem[axis];
        return size === null ? extent[axis] : clamp(size - first[axis], 0n, extent[axis]);
    });
    return product(extent) - product(busy);
}
