import { execFileSync, spawnSync } from "node:child_process";
import { writeFileSync } from "node:fs";
import { pathToFileURL } from "node:url";
import { expect, test as base, type Locator, type Page } from "@playwright/test";

export { expect };

export function fromEnvironment(name: string): string {
    const value = process.env[name];
    if (!value) throw new Error(`${name} is not set: run the tests through run.sh.`);
    return value;
}

export function suri(...args: string[]): string {
    return execFileSync(fromEnvironment("SURI_COMMAND"), args, { encoding: "utf8" });
}

/** For a command that may fail. */
export function tryCommand(...args: string[]): { status: number | null; output: string; errors: string } {
    const { status, stdout, stderr } = spawnSync(fromEnvironment("SURI_COMMAND"), args, { encoding: "utf8" });
    return { status, output: stdout, errors: stderr };
}

/** Gives the path of the new file. */
export function save(name: string, content: string | Buffer): string {
    const path = base.info().outputPath(name);
    writeFileSync(path, content);
    return path;
}

export function table(page: Page, name: "Kernels" | "Launches"): Locator {
    return page.getByRole("table", { name });
}

/** The page, as a user sees it. */
export class Driver {
    readonly verdict;
    readonly grid;
    readonly block;

    constructor(readonly page: Page) {
        this.verdict = page.getByRole("status");
        this.grid = page.locator("#grid-view");
        this.block = page.locator("#block-view");
    }

    /** Opens what `suri view` writes. */
    async open(...file: string[]): Promise<void> {
        const output = base.info().outputPath("page.html");
        suri("view", ...file, "-o", output);
        await this.page.goto(pathToFileURL(output).href);
        await expect(this.verdict).not.toBeEmpty();
    }

    field(name: string): Locator {
        return this.page.getByRole("textbox", { name, exact: true });
    }

    async fill(values: Record<string, string>): Promise<void> {
        for (const [name, value] of Object.entries(values)) {
            if (name === "Target") await this.page.locator("#target").selectOption(value);
            else await this.field(name).fill(value);
        }
    }

    /** Each is x, y and z, as "16x8". */
    async shape(grid: string, block: string, problem = ""): Promise<void> {
        const whole = (axes: string) => (axes.includes("x") ? axes : `${axes}x1`);
        await this.fill({ "Grid x": whole(grid), "Block x": whole(block) });
        await this.fill({ "Problem size y": "", "Problem size z": "", "Problem size x": problem });
    }

    /** The texts of x, y and z. */
    axes(name: string): Promise<string[]> {
        return Promise.all(["x", "y", "z"].map((axis) => this.field(`${name} ${axis}`).inputValue()));
    }

    total(name: string): Locator {
        return this.page
            .locator("#totals > div", { has: this.page.getByText(name, { exact: true }) })
            .locator("strong");
    }

    code(name: string): Locator {
        return this.page.getByRole("region", { name: `${name} code` });
    }

    async press(view: Locator, ...keys: string[]): Promise<void> {
        await view.getByRole("application").focus();
        for (const key of keys) await this.page.keyboard.press(key);
        await this.drawn();
    }

    async drawn(): Promise<void> {
        await this.page.evaluate(() => new Promise(requestAnimationFrame));
    }

    /** The lines of a view's tooltip. */
    async tip(view: Locator): Promise<string> {
        const texts = await view.locator(".tip :is(strong, dt, dd)").allTextContents();
        return texts.join(" | ");
    }

    /** The middle of the top of the cube that is outlined. */
    async outlined(view: Locator): Promise<{ x: number; y: number }> {
        const box = await view.locator(".outline").nth(1).boundingBox();
        if (!box) throw new Error("No cube is outlined.");
        return { x: box.x + box.width / 2, y: box.y + box.height / 2 };
    }

    /** The colour on the screen at each point, as red, green and blue. */
    async colours(...points: { x: number; y: number }[]): Promise<number[][]> {
        const png = (await this.page.screenshot({ caret: "initial" })).toString("base64");
        const read = async (input: { png: string; points: typeof points }) => {
            const image = await createImageBitmap(
                new Blob([Uint8Array.from(atob(input.png), (byte) => byte.charCodeAt(0))]),
            );
            const context = new OffscreenCanvas(image.width, image.height).getContext("2d");
            context?.drawImage(image, 0, 0);
            return input.points.map(({ x, y }) => [...(context?.getImageData(x, y, 1, 1).data.slice(0, 3) ?? [])]);
        };
        return this.page.evaluate(read, { png, points });
    }

    async pick(name: string, content: string | Buffer): Promise<void> {
        const chooser = this.page.waitForEvent("filechooser");
        await this.page.getByRole("button", { name: "Open a report" }).click();
        await (await chooser).setFiles({ name, mimeType: "application/json", buffer: Buffer.from(content) });
    }
}

const withoutWebgl = `
    const { getContext } = HTMLCanvasElement.prototype;
    HTMLCanvasElement.prototype.getContext = function (kind) {
        return kind === "2d" ? getContext.call(this, kind) : null;
    };`;

/** Collects errors in the page, dialogs, and requests for anything but the page itself. */
function watchForFaults(page: Page): string[] {
    const faults: string[] = [];
    page.on("pageerror", (error) => faults.push(error.message));
    page.on("dialog", (dialog) => faults.push(`dialog: ${dialog.message()}`));
    page.on("console", (message) => message.type() === "error" && faults.push(message.text()));
    page.on(
        "request",
        (request) => /^data:|^file:.*\/page\.html(#|$)/.test(request.url()) || faults.push(request.url()),
    );
    return faults;
}

const viewport = { width: 1000, height: 700 };

// Without a GPU, a new window and WebGL each take longer than a test. So the tests share a window, in which each loads
// a page of its own, and only those of the 3-D views ask for WebGL.
export const test = base.extend<{ webgl: boolean; viewer: Driver }, { window: { page: Page; faults: string[] } }>({
    window: [
        async ({ browser }, use) => {
            const page = await browser.newPage({ viewport, offline: true, reducedMotion: "reduce" });
            await use({ page, faults: watchForFaults(page) });
        },
        { scope: "worker" },
    ],
    page: async ({ window: { page, faults } }, use) => {
        await page.setViewportSize(viewport);
        await page.emulateMedia({ colorScheme: "light" });
        await page.mouse.move(0, 0);
        await use(page);
        expect(faults).toEqual([]);
    },
    webgl: [false, { option: true }],
    viewer: async ({ page, webgl }, use) => {
        const script = webgl ? null : await page.addInitScript(withoutWebgl);
        await use(new Driver(page));
        await script?.dispose();
    },
});
