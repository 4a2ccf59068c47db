import { sample } from "./sample";
import { expect, save, test, tryCommand } from "./support";

type Path = (string | number)[];

function pathsIn(value: unknown, path: Path = []): Path[] {
    if (typeof value !== "object" || value === null) return [];
    // Of an array the last item is enough.
    const entries: [string | number, unknown][] = Array.isArray(value)
        ? [[value.length - 1, value.at(-1)]]
        : Object.entries(value);
    return entries.flatMap(([key, inner]) => [[...path, key], ...pathsIn(inner, [...path, key])]);
}

const report = {
    ...sample,
    version: 2,
    complete: true,
    warnings: ["Mind this."],
    graphs: { launches: 1, timedLaunches: 1, seconds: 1, kernelSeconds: 0 },
};

/** With undefined the field is left out. */
function changed(path: Path, to: unknown): string {
    const copy: unknown = structuredClone(report);
    const inside = (value: unknown, key: string | number = "") => (value as Record<string | number, unknown>)[key];
    Object.assign(path.slice(0, -1).reduce(inside, copy) as object, { [String(path.at(-1))]: to });
    return JSON.stringify(copy);
}

test("the page and the command accept the same reports, and name the same field of the others", async ({
    viewer,
    page,
}) => {
    await viewer.open();
    const wrong = [null, -1, 1.5, 4096, 2 ** 31, "text", [], {}, true];
    const extra = (json: string) => `{"extra":${json},${JSON.stringify(report).slice(1)}`;
    const files = [
        ...pathsIn(report).flatMap((path, at) => [changed(path, undefined), changed(path, wrong[at % wrong.length])]),
        changed(["devices", 0, "warpWidth"], 4096),
        changed(["kernels", 0, "device"], 3),
        ...["1e999", '"\\ud800"', '"\\ud83d\\ude00"'].map(extra),
    ];

    // The page answers each file by setting whether the failure is hidden.
    const answers = await page.evaluate(async (texts) => {
        const failure = document.querySelector("#failure") as HTMLElement;
        const results = [];
        for (const text of texts) {
            failure.hidden = false;
            const dataTransfer = new DataTransfer();
            dataTransfer.items.add(new File([text], "run.json"));
            await new Promise((resolve) => {
                new MutationObserver(resolve).observe(failure, { attributes: true, childList: true });
                document.dispatchEvent(new DragEvent("drop", { dataTransfer }));
            });
            results.push(failure.checkVisibility() ? failure.textContent : "");
        }
        return results;
    }, files);

    const gist = (message: string) => /not a valid report: .*/.exec(message)?.[0] ?? (message ? "refused" : "accepted");
    const expected = files.map((text) => {
        const { status, errors } = tryCommand("kernels", save("run.json", text));
        return gist(status === 0 ? "" : errors);
    });
    expect(answers.map(gist)).toEqual(expected);
    expect(expected).toContain("not a valid report: .kernels is missing.");
    expect(expected.slice(-5)).toEqual([
        "not a valid report: .devices[0].warpWidth must be a whole number from 0 to 1024.",
        "not a valid report: .kernels[0].device must be the index of a device.",
        "refused",
        "refused",
        "accepted",
    ]);
});
