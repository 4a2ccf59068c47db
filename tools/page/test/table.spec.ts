import { sample } from "./sample";
import { expect, save, table, test } from "./support";

const [stencil] = sample.kernels;

function withKernels(...changes: object[]): string {
    const kernels = changes.map((change) => ({ ...stencil, ...change }));
    return JSON.stringify({ ...sample, kernels, traceEvents: [] });
}

test("sorting and filtering go to the top, and the filter matches what is shown", async ({ viewer, page }) => {
    const many = Array.from({ length: 60 }, (_, at) => ({
        name: `k${at}`,
        device: at % 3,
        staticSharedBytes: 4000 + at,
    }));
    await viewer.open(save("many.json", withKernels(...many)));
    const scroller = page.locator("#kernels .table");
    const rows = table(page, "Kernels").locator("tbody tr");
    const actions = [() => scroller.getByText("Registers").click(), () => page.getByRole("searchbox").fill("k")];
    for (const action of actions) {
        await scroller.evaluate((node) => (node.scrollTop = 500));
        await action();
        expect(await scroller.evaluate((node) => node.scrollTop)).toBe(0);
    }
    for (const [query, found] of Object.entries({ "big gpu": 20, "hip:0": 20, "4,007": 1, "4007": 1 })) {
        await page.getByRole("searchbox").fill(query);
        await expect(rows.locator("td.name")).toHaveCount(found);
    }
    // The module is the same in all, so it is not shown.
    await page.getByRole("searchbox").fill("sample");
    await expect(rows).toHaveText("Nothing to show.");

    await viewer.pick("sample.json", JSON.stringify(sample));
    await expect(rows).toHaveCount(5);
    await page.getByRole("searchbox").fill("7x5x3");
    await expect(table(page, "Launches").locator("td.name")).toHaveText(["stencil"]);
});

test("long names can be told apart, and Time is in sight at 1024 px", async ({ viewer, page }) => {
    await page.setViewportSize({ width: 1024, height: 700 });
    const filler = "cutlass::gemm::Shape<128, 64>, ".repeat(80);
    const kernels = ["float", "double"].flatMap((type) =>
        ["left", "right"].flatMap((side) =>
            [1, 2].map((rank) => ({
                name: `gemm<${filler}${type}, ${filler}${side}>`,
                parameters: `${filler}View<int, ${rank}>`,
                module: `lib.a(${filler}${side}.o)`,
                device: rank,
                scalarRegisters: 10,
            })),
        ),
    );
    await viewer.open(save("long.json", withKernels(...kernels)));
    const names = table(page, "Kernels").locator("td.name button");
    const shown = await names.allTextContents();
    expect(new Set(shown).size).toBe(8);
    for (const name of shown) expect(name).toMatch(/^gemm<.{20,40}…(double|float)…(left|right)> .{20,40}…[12]>$/);
    const clipped = (nodes: Element[]) => nodes.filter((node) => node.scrollWidth > node.clientWidth).length;
    expect(await table(page, "Kernels").locator("td > *").evaluateAll(clipped)).toBe(0);
    await expect(table(page, "Kernels").locator("td.time").first()).toBeInViewport({ ratio: 1 });
});

test("the verdict names no kernel of an earlier file or an edited launch, and guesses no target", async ({
    viewer,
    page,
}) => {
    await viewer.open(save("sample.json", JSON.stringify(sample)));
    await expect(viewer.verdict).toHaveText("A valid launch of stencil on Big GPU.");
    await viewer.fill({ "Grid y": "6" });
    await expect(viewer.verdict).toHaveText("A valid launch on Big GPU.");
    await expect(page.locator("[aria-current]")).toHaveCount(0);
    await page.reload();
    await expect(viewer.field("Grid y")).toHaveValue("6");
    await expect(viewer.verdict).toHaveText("A valid launch on Big GPU.");

    await table(page, "Kernels").getByRole("button", { name: "unplaced" }).click();
    await expect(viewer.verdict).toHaveText(/^Choose a target\.Suri has no limits for sm_999\./);
    await expect(page.locator("#occupancy-figure")).toBeHidden();

    await table(page, "Kernels").getByRole("button", { name: "future" }).click();
    await viewer.pick("empty.json", withKernels());
    await expect(viewer.verdict).toHaveText("A valid launch on sm_90.");
    await expect(viewer.field("Registers")).toHaveValue("");
    expect(new URL(page.url()).hash).toBe("");
});

test("Enter on a row keeps the focus there", async ({ viewer, page }) => {
    await viewer.open(save("sample.json", JSON.stringify(sample)));
    const buttons = table(page, "Kernels").locator("td.name button");
    await buttons.first().focus();
    for (const key of ["ArrowDown", "Enter", "ArrowDown", "Enter"]) await page.keyboard.press(key);
    await expect(viewer.verdict).toHaveText("A valid launch of host on Plain CPU.");
    await expect(buttons.nth(2)).toBeFocused();
    await expect(buttons.nth(2)).toBeInViewport();
});

test("shares include graphs, and a launch without a time shows none", async ({ viewer, page }) => {
    const kernels = [
        { ...stencil, name: "outside", launches: 1, timedLaunches: 1, seconds: 0.001 },
        { ...stencil, name: "inside", launches: 4, timedLaunches: 3, seconds: 0.006 },
        { ...stencil, name: "unended", launches: 1, timedLaunches: 0, seconds: null },
    ];
    const [, event] = sample.traceEvents;
    const traceEvents = [{ ...event, ph: "i", dur: undefined, args: { ...event?.args, kernel: 2 } }];
    const graphs = { launches: 4, timedLaunches: 4, seconds: 0.009, kernelSeconds: 0.006 };
    await viewer.open(
        save("run.json", JSON.stringify({ ...sample, version: 2, launches: 6, kernels, graphs, traceEvents })),
    );
    const times = table(page, "Kernels").locator("td.time");
    await expect(times).toHaveText(["≥ 6.00 ms 60%", "1.00 ms 10%", "–"]);
    await expect(table(page, "Launches").locator("td.time")).toHaveText(["–"]);
    await expect(page.locator("#report-facts")).toContainText("3.00 ms (30% of all time) in no kernel's row");
    await expect(viewer.verdict).toContainText("of inside");

    const older = { ...sample, kernels: [stencil], graphs: { launches: 2, seconds: 0.594 }, traceEvents: [] };
    await viewer.pick("older.json", JSON.stringify(older));
    await expect(times).toHaveText(["6.00 ms 1%"]);
    await expect(page.locator("#warnings")).toContainText("neither counts nor times the kernels that ran in graphs");
});
