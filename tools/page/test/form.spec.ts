import type { Page } from "@playwright/test";
import { expect, suri, test, tryCommand } from "./support";

/** The names of the inputs that are marked. */
function marked(page: Page): Promise<(string | null)[]> {
    return page.locator("[aria-invalid]").evaluateAll((inputs) => inputs.map((input) => input.getAttribute("name")));
}

test("text that is no shape marks its field and changes no other", async ({ viewer, page }) => {
    await viewer.open();
    for (const typed of ["six", "text", "16x", "2xsix", "1x2x3x4", "1000 700", "65,535"]) {
        await viewer.fill({ "Grid x": typed });
        await page.keyboard.press("Tab");
        expect(await viewer.axes("Grid")).toEqual([typed, "8", "2"]);
        expect(await marked(page)).toEqual(["grid.x"]);
        await expect(viewer.verdict).toContainText(`Grid x is “${typed}”`);
    }
    await viewer.fill({ "Grid x": "1000,700" });
    await page.keyboard.press("Tab");
    expect(await viewer.axes("Grid")).toEqual(["1000", "700", ""]);
    await viewer.fill({ "Grid y": "1000,700" });
    expect(await marked(page)).toEqual(["grid.y"]);
});

test("blocks and sizes are read as the command reads them", async ({ viewer, page }) => {
    await viewer.open();
    const figure = (key: string, ...question: string[]) => {
        const { output } = tryCommand("occupancy", "--target", "sm_90", "--json", ...question);
        return output ? (JSON.parse(output) as Record<string, number>)[key] : undefined;
    };
    for (const typed of ["16*8", "8,8,4", "(16, 16)", "2,128", "1,024", "1K", "2^5 X 1e1", "16 16", "0x10", "8x"]) {
        await viewer.fill({ "Block x": "" });
        await viewer.fill({ "Block y": "", "Block z": "", "Block x": typed });
        const threads = figure("threads", "--block", typed);
        if (threads) await expect(viewer.total("Threads a block")).toHaveText(threads.toLocaleString("en"));
        expect(await marked(page), typed).toEqual(threads ? [] : ["block.x"]);
    }
    await viewer.fill({ "Block x": "32" });
    for (const typed of ["1.5K", "49_152", "0.046875M", "4e4", "1000,700", "1.000", "1,5K"]) {
        await viewer.fill({ "Dynamic shared bytes": typed });
        const bytes = figure("sharedBytes", "--block", "32", "--shared", typed);
        if (bytes) await expect(viewer.code("Suri")).toContainText(`arrays<char>(${bytes})`);
        expect(await marked(page), typed).toEqual(bytes ? [] : ["dynamic"]);
    }
});

test("nothing of the example changes a launch of one's own, and the form can be cleared", async ({ viewer, page }) => {
    await viewer.open();
    await viewer.fill({ "Grid x": "100x1", "Block x": "64x1" });
    await expect(viewer.total("Idle threads")).toHaveText("–");
    await expect(page.locator("#occupancy-figure")).toContainText("100%");

    await viewer.fill({ "Problem size y": "5", Registers: "99", "Static shared bytes": "1K", Target: "sm_86" });
    await page.getByLabel("Cooperative").check();
    await page.getByRole("button", { name: "Clear" }).click();
    await expect(viewer.verdict).toContainText("The grid is blank");
    expect(new URL(page.url()).hash).toBe("#target=sm_86");
});

test("a refusal marks its field, is in sight, and withdraws the figures", async ({ viewer, page }) => {
    await viewer.open();
    for (const size of [
        { width: 1280, height: 720 },
        { width: 360, height: 640 },
    ]) {
        await page.setViewportSize(size);
        await viewer.fill({ "Block z": "2" });
        await page.locator("#charts").scrollIntoViewIfNeeded();
        await viewer.fill({ "Block z": "128" });
        await expect(viewer.verdict).toContainText("128 threads along z, where the limit is 64");
        expect(await marked(page)).toEqual(["block.z"]);
        for (const part of [viewer.verdict, viewer.field("Block z")]) await expect(part).toBeInViewport({ ratio: 1 });
        for (const figure of ["#totals", "#occupancy-figure", "#charts", "#code", "#spaces"])
            await expect(page.locator(figure)).toBeHidden();
        await page.locator("footer").scrollIntoViewIfNeeded();
        await expect(viewer.verdict).toBeInViewport();
    }
    const faults: [Record<string, string>, string[]][] = [
        [{ "Block z": "", "Block y": "0" }, ["block.y"]],
        [{ "Block y": "128" }, ["block.x", "block.y"]],
        [{ "Block y": "", "Grid y": "65536" }, ["grid.y"]],
        [{ "Grid y": "", "Dynamic shared bytes": "1M" }, ["dynamic"]],
    ];
    for (const [values, names] of faults) {
        await viewer.fill(values);
        expect(await marked(page)).toEqual(names);
    }
});

test("the verdict says what Suri does and what CUDA would", async ({ viewer, page }) => {
    await viewer.open();
    await viewer.shape("0x1", "64");
    await viewer.fill({ "Grid x": "0" });
    await expect(viewer.verdict).toHaveText(/^Suri runs nothing .* CUDA and HIP refuse it\.$/);
    await expect(viewer.code("CUDA")).not.toContainText("<<<");

    await viewer.fill({ "Grid x": "1", "Block x": "", "Block y": "" });
    await expect(viewer.verdict).toHaveText(/^The block is blank/);

    await viewer.fill({ "Block x": "64", "Static shared bytes": "48K" });
    await expect(viewer.verdict).toHaveText("A valid launch on sm_90.");
    await viewer.fill({ "Static shared bytes": "100K" });
    await expect(viewer.verdict).toHaveText(/^CUDA does not compile 100 KiB .* Suri puts .* in dynamic memory/);
    await expect(viewer.code("CUDA")).toContainText("MemorySize, 102400); kernel<<<grid, block, 102400, stream>>>");
    await viewer.fill({ Target: "gfx950" });
    await expect(viewer.verdict).toHaveText("A valid launch on gfx950.");

    await viewer.fill({ Target: "sm_90", "Static shared bytes": "", Registers: "255" });
    await expect(viewer.verdict).toHaveText("A valid launch on sm_90.");
    await viewer.fill({ Registers: "256" });
    await expect(viewer.verdict).toContainText("The compiler stops at 255 a thread");
    expect(await marked(page)).toEqual(["registers"]);
});

test("items without a thread are counted, with the grid that would cover them", async ({ viewer, page }) => {
    await viewer.open();
    await viewer.shape("31x87", "32x8", "1000x700");
    await expect(viewer.verdict).toHaveText(
        "9,568 items have no thread unless the kernel loops; a grid of 32 × 88 covers them.",
    );
    await expect(page.locator("#viewer")).toHaveAttribute("data-level", "caution");
    await viewer.shape("32x88", "32x8", "1000x700");
    await expect(viewer.verdict).toHaveText("A valid launch on sm_90.");
    await viewer.shape("2", "32", "60x3");
    await expect(viewer.verdict).toHaveText(/^120 items .* a grid of 2 × 3 covers/);
});

test("a block that the grid lacks is marked, and no other is shown for it", async ({ viewer, page }) => {
    await viewer.open();
    await viewer.shape("3", "64");
    await viewer.fill({ "Shown block x": "7" });
    await page.keyboard.press("Tab");
    expect(await marked(page)).toEqual(["shown.x"]);
    await expect(viewer.block).toContainText("There is no block 7 along x: the grid has 3");
    await expect(viewer.block.getByRole("application")).toBeHidden();

    await viewer.fill({ "Grid x": "8" });
    await viewer.press(viewer.block, "Home");
    expect(await viewer.tip(viewer.block)).toContain("Global index | 448");
    expect(await marked(page)).toEqual([]);
});

test("every product of the command is a target, and is found by typing", async ({ viewer, page }) => {
    await viewer.open();
    const { targets } = JSON.parse(suri("targets", "--json")) as { targets: { name: string; products: string[] }[] };
    await expect(page.locator("#target [label$=products] option")).toHaveText(
        targets.flatMap(({ name, products }) => products.map((product) => `${product} · ${name}`)),
    );
    await page.locator("#target").pressSequentially("MI300");
    await expect(viewer.verdict).toHaveText("A valid launch on MI300.");
    await expect(viewer.block).toContainText("of 64 lanes");
});

test("the launch is in the address, so it survives a reload and can be sent", async ({ viewer, page }) => {
    await viewer.open();
    await viewer.fill({ Target: "RTX 4090", "Grid x": "31x87", "Block z": "", Registers: "7 & #" });
    await page.getByLabel("Cooperative").check();
    const address = page.url();
    const expectLaunch = async () => {
        await expect(viewer.field("Registers")).toHaveValue("7 & #");
        expect([await viewer.axes("Grid"), await viewer.axes("Block")].join(" ")).toBe("31,87, 16,8,");
        await expect(page.locator("#target")).toHaveValue("RTX 4090");
        await expect(page.getByLabel("Cooperative")).toBeChecked();
    };
    await page.reload();
    await expectLaunch();
    await page.getByRole("button", { name: "Clear" }).click();
    await page.goto(address);
    await expectLaunch();

    await page.goto(address.replace("RTX+4090", "unheard-of"));
    await expect(viewer.verdict).toHaveText("Choose a target.");
});
