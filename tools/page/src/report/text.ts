// From the bytes of a file to JSON, with a clear refusal of what is no report.
import { count } from "../format";

/** Its message completes "Cannot open FILE: ". */
export class ReportError extends Error {}

export interface ReportLimits {
    version: number;
    bytes: number;
    depth: number;
    values: number;
}

export const notAReport = "it is not a Suri report. SURI_REPORT=run.json makes a program write one.";

/** Where the string that opens at `start` closes, or the end of the text. */
function endOfString(text: string, start: number): number {
    let at = start + 1;
    while (at < text.length && text[at] !== '"') at += text[at] === "\\" ? 2 : 1;
    return at;
}

function checkNestingAndValues(text: string, limits: ReportLimits): void {
    let [depth, values] = [0, 0];
    for (let at = 0; at < text.length; ++at) {
        const letter = text[at];
        const opens = letter === "{" || letter === "[";
        if (letter === '"') at = endOfString(text, at);
        else if (letter === "}" || letter === "]") --depth;
        else if (opens && ++depth > limits.depth)
            throw new ReportError(`it nests deeper than the limit of ${limits.depth} levels.`);
        else if ((opens || letter === ",") && ++values > limits.values)
            throw new ReportError(`it has more values than the limit of ${count(limits.values)}.`);
    }
    if (depth > 0) throw new ReportError("it is truncated: the text ends in the middle of its JSON.");
}

/** The decoder drops a byte order mark. PowerShell's redirection writes UTF-16. */
function decode(bytes: ArrayBuffer, magic: string): string {
    const encoding = { "\xff\xfe": "UTF-16LE", "\xfe\xff": "UTF-16BE" }[magic.slice(0, 2)] ?? "UTF-8";
    try {
        return new TextDecoder(encoding, { fatal: true }).decode(bytes);
    } catch {
        throw new ReportError(`it is not valid ${encoding}.`);
    }
}

/** Throws a ReportError if it opens no JSON object, or is past a limit. */
export async function readText(file: File, limits: ReportLimits): Promise<string> {
    const magic = String.fromCharCode(...new Uint8Array(await file.slice(0, 4).arrayBuffer()));
    if (magic === "\x7fELF" || magic === "!<ar")
        throw new ReportError(
            "it is a compiled file, which only the command can read. Run `suri view FILE -o page.html`.",
        );
    if (file.size > limits.bytes)
        throw new ReportError(`it is larger than the limit of ${limits.bytes / 2 ** 20} MiB.`);
    const text = decode(await file.arrayBuffer(), magic);
    const first = /\S/.exec(text)?.[0];
    if (first === undefined) throw new ReportError("it is empty.");
    if (first !== "{") throw new ReportError(notAReport);
    checkNestingAndValues(text, limits);
    return text;
}

/** Browsers take two things that the command does not. */
function checkValues(value: unknown): void {
    if (typeof value === "number" && !Number.isFinite(value)) throw new Error("It holds a number that is too large.");
    if (typeof value === "string" && /\p{Surrogate}/u.test(value)) throw new Error("It holds half a character.");
    if (Array.isArray(value)) value.forEach(checkValues);
    else if (typeof value === "object" && value !== null) Object.entries(value).forEach(checkValues);
}

export function parseJson(text: string): unknown {
    try {
        const json: unknown = JSON.parse(text);
        checkValues(json);
        return json;
    } catch (error) {
        throw new ReportError(`it is not valid JSON. ${error instanceof Error ? error.message : ""}`);
    }
}
