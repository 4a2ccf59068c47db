import { expect, suri, test } from "./support";

test("the totals and the code follow the inputs, however they are typed", async ({ viewer, page }) => {
    await viewer.open();
    await viewer.fill({
        "Grid x": "5",
        "Grid y": "4",
        "Grid z": "3",
        "Block x": "32x2",
        "Dynamic shared bytes": "64 KiB",
    });
    await expect(viewer.field("Block y")).toHaveValue("2");
    await expect(viewer.total("Threads")).toHaveText("3,840");
    await expect(viewer.code("Suri")).toContainText("suri::Vec const grid{3, 4, 5}; suri::Vec const block{1, 2, 32};");
    await expect(viewer.code("Suri")).toContainText("suri::arrays<char>(65536)");
    await expect(viewer.code("CUDA")).toContainText("dim3 const grid(5, 4, 3); dim3 const block(32, 2, 1);");
    await expect(viewer.code("CUDA")).toContainText(
        "MaxDynamicSharedMemorySize, 65536); kernel<<<grid, block, 65536, stream>>>",
    );
    await expect(viewer.code("HIP")).toContainText("hipLaunchKernelGGL(kernel, grid, block, 65536, stream");

    await viewer.fill({ "Grid y": "", "Grid z": "", "Block y": "1", "Dynamic shared bytes": "48k" });
    await expect(viewer.code("CUDA")).not.toContainText("cudaFuncSetAttribute");
    for (const [typed, meant] of [
        [" 4K ", 4096],
        ["1,000,000", 1e6],
        ["2.5e3", 2500],
        ["2^20 + 1", 1048577],
    ] as const) {
        await viewer.fill({ "Grid x": typed });
        await expect(viewer.code("Suri")).toContainText(`grid{${meant}};`);
    }
    await page.keyboard.press("ArrowUp");
    await expect(viewer.field("Grid x")).toHaveValue("1048578");
    await page.getByLabel("Cooperative").check();
    await expect(viewer.code("Suri")).toContainText("static constexpr bool cooperative = true;");
    await expect(viewer.code("HIP")).toContainText("hipLaunchCooperativeKernel(kernel");

    for (const typed of ["many", "-1", "1.5", "0x10", "2^63"]) {
        await viewer.fill({ "Grid x": typed });
        await expect(viewer.verdict).toContainText(`Grid x is “${typed}”`);
        await expect(viewer.field("Grid x")).toHaveAttribute("aria-invalid", "true");
    }
});

test("an invalid launch shows the library's message", async ({ viewer }) => {
    await viewer.open();
    await viewer.shape("1", "64x32");
    await expect(viewer.verdict).toContainText(
        "Cannot launch this on sm_90: a block of 64 × 32 has 2048 threads, where the limit is 1024.",
    );

    const refusals: [Record<string, string>, string][] = [
        [{ "Block x": "1x1x65" }, "65 threads along z, where the limit is 64"],
        [{ "Block x": "2^62x2^62x2^62" }, "4611686018427387904 threads along z"],
        [{ "Block x": "1024x1", Registers: "128" }, "with 128 registers each the limit is 512"],
        [
            { "Block x": "32x1", Registers: "32", "Dynamic shared bytes": "228K" },
            "233472 bytes of dynamic shared memory",
        ],
        [{ "Dynamic shared bytes": "", "Grid x": "2^31" }, "2147483648 blocks along x, where the limit is 2147483647"],
        [{ "Grid x": "2^30", Target: "gfx942" }, "on gfx942: the grid has 1073741824 blocks of 32 threads"],
    ];
    for (const [values, message] of refusals) {
        await viewer.fill(values);
        await expect(viewer.verdict).toContainText(message);
    }
    await viewer.fill({ "Grid x": "0" });
    await expect(viewer.grid).toContainText("A grid of no blocks does nothing.");
});

test("the targets and their occupancy are those of the command", async ({ viewer, page }) => {
    await viewer.open();
    const { targets } = JSON.parse(suri("targets", "--json")) as { targets: { name: string }[] };
    await expect(page.locator("#target [label$=architectures] option")).toHaveText(
        targets.map(({ name }) => new RegExp(`^${name}\\b`)),
    );

    await viewer.shape("1", "192");
    await viewer.fill({ Registers: "72", "Dynamic shared bytes": "9000" });
    for (const target of ["sm_75", "sm_86", "sm_90", "gfx908", "gfx942", "gfx1100"]) {
        const question = ["--target", target, "--registers", "72", "--shared", "9000", "--block", "192", "--json"];
        const answer = JSON.parse(suri("occupancy", ...question)) as Record<string, number>;
        await viewer.fill({ Target: target });
        await expect(page.locator("#occupancy-counts")).toContainText(
            `holds ${answer.blocksPerMultiprocessor ?? "?"} blocks (${answer.warpsPerMultiprocessor ?? "?"} of`,
        );
    }
});

test("the charts mark the current point and the limiter", async ({ viewer, page }) => {
    await viewer.open();
    await viewer.shape("1", "256");
    // 65,536 registers hold 4 blocks of 256 threads of 64; 228 KiB hold 2 blocks of 100 KiB.
    const cases = [
        ["1K", "50%", "registers", 0.5],
        ["100K", "25%", "shared memory", 0.25],
    ] as const;
    for (const [shared, figure, limiter, fraction] of cases) {
        await viewer.fill({ Registers: "64", "Dynamic shared bytes": shared });
        await expect(page.locator("#occupancy-figure")).toHaveText(`${figure} limited by ${limiter}`);
        await expect(page.locator("#limits .binds")).toHaveAttribute("data-resource", limiter);
        const points = ["256 threads", "64 registers", shared.replace("K", " KiB")];
        await expect(page.locator(".reading")).toHaveText(
            points.map((point) => `${figure} at ${point}, limited by ${limiter}`),
        );
        await expect(page.locator(`.current [data-resource="${limiter}"]`)).toHaveCount(3);

        const marks = await page.locator("#charts svg").evaluateAll((charts) =>
            charts.map((chart) => {
                const box = (selector: string) =>
                    [...chart.querySelectorAll<SVGPathElement>(selector)].at(-1)?.getBBox() ?? new DOMRect();
                const [floor, ceiling, dot] = [box(".baseline"), box(".gridline"), box(".current circle")];
                const point = new DOMPoint(dot.x + dot.width / 2, dot.y + dot.height / 2);
                const onCurve = [...chart.querySelectorAll<SVGPathElement>(".line")].some((line) =>
                    line.isPointInStroke(point),
                );
                return { onCurve, fraction: (floor.y - point.y) / (floor.y - ceiling.y) };
            }),
        );
        expect(marks).toEqual(Array(3).fill({ onCurve: true, fraction }));
    }
    await viewer.fill({ Registers: "41", "Dynamic shared bytes": "0" });
    await expect(page.locator("#advice")).toContainText("1 register fewer gives one more block.");
    await page
        .locator("#charts svg")
        .nth(1)
        .hover({ position: { x: 45, y: 50 } });
    await expect(page.locator(".reading").nth(1)).toHaveText("100% at 32 registers, limited by threads");
});

test("the charts can be read by keyboard and by touch", async ({ viewer, page }) => {
    await viewer.open();
    await viewer.fill({ Registers: "41" });
    const chart = page.getByRole("slider", { name: "Occupancy against registers" });
    const reading = page.locator(".reading").nth(1);
    const readings = { ArrowLeft: "75% at 40", ArrowRight: "62.5% at 48", End: "12.5% at 255", Escape: "62.5% at 41" };
    for (const [key, text] of Object.entries(readings)) {
        await chart.press(key);
        await expect(reading).toContainText(`${text} registers`);
        await expect(chart).toHaveAttribute("aria-valuetext", new RegExp(`^${text}`));
    }

    const box = await chart.boundingBox();
    const touchPoints = [{ x: (box?.x ?? 0) + 45, y: (box?.y ?? 0) + 50 }];
    const input = await page.context().newCDPSession(page);
    await input.send("Input.dispatchTouchEvent", { type: "touchStart", touchPoints });
    await input.send("Input.dispatchTouchEvent", { type: "touchEnd", touchPoints: [] });
    await viewer.drawn();
    await expect(reading).toContainText("100% at 32 registers");
});

test("the page rounds as the command does", async ({ viewer, page }) => {
    await viewer.open();
    await viewer.shape("1", "32");
    // One block fits, so these are 1, 2, 4, 20 and 28 of 64 warps.
    for (const threads of ["32", "64", "128", "640", "896"]) {
        await viewer.fill({ "Block x": threads, "Dynamic shared bytes": "200K" });
        const answer = suri("occupancy", "--target", "sm_90", "--block", threads, "--shared", "200K");
        await expect(page.locator("#occupancy-figure strong")).toHaveText(/occupancy (\S+%)/.exec(answer)?.[1] ?? "");
    }
});
