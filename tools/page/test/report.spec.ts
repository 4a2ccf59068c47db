import { execFileSync, spawnSync } from "node:child_process";
import { truncateSync } from "node:fs";
import { fileURLToPath } from "node:url";
import { hostileName, sample } from "./sample";
import { expect, fromEnvironment, save, table, test } from "./support";

test("the kernel table sorts, shows times, and keeps names as text", async ({ viewer, page }) => {
    await viewer.open(save("sample.json", JSON.stringify(sample)));
    const kernels = table(page, "Kernels");
    const names = kernels.locator("td.name b");
    await expect(page.locator("#program")).toHaveText(hostileName);
    await expect(names).toHaveText(["stencil", hostileName, "host", "future", "unplaced"]);
    await expect(kernels.locator("td.time")).toHaveText(["6.00 ms 60%", "2.00 ms 20%", "1.50 ms 15%", "500 µs 5%", ""]);
    await expect(page.locator("#launches-note")).toContainText("only 6 of 200");

    await kernels.getByRole("button", { name: "Registers" }).click();
    await expect(names).toHaveText(["future", "stencil", "unplaced", hostileName, "host"]);
    await page.keyboard.press("Enter");
    await expect(names).toHaveText([hostileName, "unplaced", "stencil", "future", "host"]);
    await expect(kernels.locator("[aria-sort=ascending]")).toContainText("Registers");

    await page.getByRole("searchbox").fill("SCRIPT");
    await expect(names).toHaveText([hostileName]);
    await names.click();
    await expect(viewer.verdict).toContainText(`A valid launch of ${hostileName} on Big GPU`);
    await expect(page.locator("main img")).toHaveCount(0);
});

test("a click on a launch loads it, whatever its device", async ({ viewer, page }) => {
    await viewer.open(save("sample.json", JSON.stringify(sample)));
    const launches = table(page, "Launches").locator("tbody tr");
    await launches.nth(1).click();
    await expect(page.getByLabel("Cooperative")).toBeChecked();
    await viewer.fill({ "Grid x": "17" });
    await expect(viewer.verdict).toContainText("17 blocks of 256 threads were asked for where 16 fit");

    await launches.filter({ hasText: "7 × 5 × 3" }).click();
    await expect(viewer.code("CUDA")).toContainText(
        "grid(7, 5, 3); dim3 const block(32, 4, 2); kernel<<<grid, block, 1024,",
    );
    await expect(viewer.code("Suri")).toContainText("grid{3, 5, 7}; suri::Vec const block{2, 4, 32};");
    await expect(viewer.field("Static shared bytes")).toHaveValue("128");
    await expect(page.locator("#occupancy-figure")).toHaveText("50% limited by registers");

    await launches.first().getByRole("button").focus();
    for (const key of ["End", "ArrowUp", "Enter"]) await page.keyboard.press(key);
    await expect(viewer.verdict).toHaveText("A valid launch of host on Plain CPU.");
    await expect(page.locator("#occupancy")).toContainText("There is none to show for Plain CPU.");

    await launches.filter({ hasText: "future" }).click();
    await expect(viewer.block).toContainText("of 64 lanes");
    await viewer.fill({ "Block x": "513" });
    await expect(viewer.verdict).toContainText(
        "on Future GPU: a block has 513 threads along x, where the limit is 512",
    );
});

test("devices of one name are told apart, and each has its own cooperative launch", async ({ viewer, page }) => {
    const [gpu, cpu] = sample.devices;
    const devices = [gpu, cpu, { ...gpu, index: 1, cooperativeLaunch: false }];
    await viewer.open(save("twins.json", JSON.stringify({ ...sample, devices })));
    const labels = ["cuda:0 Big GPU · sm_90", "cpu:0 Plain CPU · cpu", "cuda:1 Big GPU · sm_90"] as const;
    await expect(page.locator("#target optgroup").first().locator("option")).toHaveText([...labels]);
    for (const name of ["Kernels", "Launches"] as const)
        await expect(table(page, name).locator("tr", { hasText: "future" })).toContainText(labels[2]);

    await page.getByLabel("Cooperative").check();
    await viewer.shape("1", "32");
    await viewer.fill({ Target: labels[0] });
    await expect(viewer.verdict).toHaveText("A valid launch on Big GPU.");
    await viewer.fill({ Target: labels[1] });
    await expect(viewer.verdict).toContainText("Whether the whole grid is resident is not checked.");
    await viewer.fill({ Target: labels[2] });
    await expect(viewer.verdict).toContainText("the device has no cooperative launch");
});

test("the report of a program opens", async ({ viewer, page }) => {
    const report = test.info().outputPath("run.json");
    execFileSync(fromEnvironment("SURI_PROGRAM"), {
        env: { ...process.env, SURI_DEVICE: "cpu:gfx942", SURI_REPORT: report },
    });
    await viewer.open(report);
    await expect(viewer.verdict).toHaveText(/^A valid launch of saxpy on simulated gfx942\.$/i);
    await expect(table(page, "Launches").locator("[aria-current]")).toContainText("100%");
});

test("a run that broke off says so", async ({ viewer, page }) => {
    const report = test.info().outputPath("run.json");
    // With no room for a file's second block, the program cannot replace what it wrote at its start.
    const env = { ...process.env, SURI_DEVICE: "cpu", SURI_REPORT: report };
    spawnSync("sh", ["-c", 'ulimit -c 0; ulimit -f 1; exec "$0"', fromEnvironment("SURI_PROGRAM")], { env });
    await viewer.open(report);
    await expect(page.locator("#warnings")).toContainText("The report is incomplete");
});

test("a binary's warnings are shown, and what is unknown of its kernel gives no figures", async ({ viewer, page }) => {
    const folder = fromEnvironment("SURI_COMMAND_TESTS");
    const script = "import containers, sys; sys.stdout.buffer.write(containers.cubin(90, linked=False))";
    await viewer.open(save("unlinked.cubin", execFileSync("python3", ["-B", "-c", script], { cwd: folder })));
    await expect(page.locator("#warnings")).toContainText("3 kernels in unlinked.cubin is not linked yet");
    await expect(viewer.verdict).toContainText("The file does not have this kernel's static shared bytes.");
    await viewer.fill({ "Block x": "64" });
    await expect(page.locator("#occupancy-figure")).toBeHidden();
    await viewer.fill({ "Static shared bytes": "32K" });
    await expect(page.locator("#occupancy-figure")).toHaveText("18.8% limited by shared memory");
});

test("a report from an H200 opens, and the page's occupancy is the driver's", async ({ viewer, page }) => {
    await viewer.open(fileURLToPath(new URL("fixtures/h200.json", import.meta.url)));
    await expect(viewer.verdict).toHaveText("A valid launch of conjugateGradientHeld4 on NVIDIA H200.");
    await expect(page.getByLabel("Cooperative")).toBeChecked();

    const rows = table(page, "Kernels").locator("tbody tr");
    await expect(rows.first().locator(".number")).toHaveText(["1", "254", "640", "8", "0", "256", "4", "2", "1"]);
    await rows.filter({ hasText: "Streamed" }).click();
    for (const [threads, blocks] of Object.entries({ 64: 8, 128: 4, 256: 2 })) {
        await viewer.fill({ "Block x": threads });
        await expect(page.locator("#occupancy-counts")).toContainText(`holds ${blocks} blocks`);
    }
});

test("a file opens when it is picked or dropped, as people save it", async ({ viewer, page }) => {
    await viewer.open();
    const saved = (program: string) =>
        `\ufeff${JSON.stringify({ ...sample, program }, null, 4).replaceAll("\n", "\r\n")}`;
    for (const encoding of ["utf8", "utf16le"] as const) {
        await viewer.pick("run.json", Buffer.from(saved(encoding), encoding));
        await expect(page.locator("#program")).toHaveText(encoding);
    }

    const kernels = Array.from({ length: 5000 }, (_, at) => ({
        ...sample.kernels[4],
        name: `k${at}`,
        architecture: "gfx90a",
    }));
    const library = JSON.stringify({ ...sample, program: "library.so", devices: [], kernels, traceEvents: [] });
    const dataTransfer = await page.evaluateHandle((text) => {
        const transfer = new DataTransfer();
        transfer.items.add(new File([text], "library.json"));
        return transfer;
    }, library);
    await page.dispatchEvent("main", "drop", { dataTransfer });
    await expect(viewer.verdict).toContainText("A valid launch of k0 on gfx90a.");
    await expect(page.locator("#launches-part")).toBeHidden();
    await page.locator("#kernels .more").click();
    await expect(page.locator("#kernels .more")).toContainText("400 of 5,000");
});

test("a bad file gets a clear message, and the open report stays", async ({ viewer, page }) => {
    const text = JSON.stringify(sample);
    await viewer.open(save("sample.json", text));
    const nested = (depth: number) => `${text.slice(0, -1)},"extra":${"[".repeat(depth - 1)}${"]".repeat(depth - 1)}}`;
    const files: [content: string, message: string][] = [
        ["", "it is empty"],
        [text.slice(0, 700), "it is truncated"],
        [`${text} junk`, "it is not valid JSON"],
        ["name,registers\n", "it is not a Suri report"],
        ['{"traceEvents":[]}', "it is not a Suri report"],
        ["\x7fELF\x02\x01", "it is a compiled file"],
        [
            JSON.stringify({ ...sample, version: 3, kernels: 0 }),
            "it has format version 3, and this page reads up to version 2",
        ],
        [nested(33), "it nests deeper than the limit of 32 levels"],
        [`{"a":[${"0,".repeat(3e6)}0]}`, "it has more values than the limit of 3,000,000"],
        [JSON.stringify({ ...sample, kernels: [] }), "it is not a valid report: .traceEvents[1].args.kernel must be"],
    ];
    for (const [at, [content, message]] of files.entries()) {
        await page.locator("#file").setInputFiles(save(`${at}.json`, content));
        await expect(page.getByRole("alert")).toContainText(`Cannot open ${at}.json: ${message}`);
    }
    const large = save("large.json", text);
    truncateSync(large, 64 * 2 ** 20 + 1);
    await page.locator("#file").setInputFiles(large);
    await expect(page.getByRole("alert")).toContainText("larger than the limit of 64 MiB");
    await expect(table(page, "Kernels").locator("tbody tr")).toHaveCount(5);

    await viewer.pick("deep.json", nested(32));
    await expect(page.getByRole("alert")).toBeHidden();
});
