// Long names often differ only far from their start, so what is left out of each depends on all the others.

const longestWhole = 56;
const head = 32;
/** The most that is kept on either side of a difference, to show its word. */
const context = 16;

function sharedLength(a: string, b = ""): number {
    let length = 0;
    while (length < a.length && a[length] === b[length]) ++length;
    return length;
}

/** For each of the texts, which are in order, the places where it first differs from any of those before it. */
function differences(texts: string[]): number[][] {
    const places: number[] = [];
    return texts.map((text, at) => {
        const place = sharedLength(text, texts[at - 1]);
        while ((places.at(-1) ?? -1) >= place) places.pop();
        places.push(place);
        return [...places];
    });
}

function startOfWord(text: string, at: number): number {
    return at - (/\w*$/.exec(text.slice(Math.max(at - context, 0), at))?.[0].length ?? 0);
}

function endOfWord(text: string, at: number): number {
    return at + (/^.?\w*/s.exec(text.slice(at, at + context))?.[0].length ?? 0);
}

function keeping(text: string, places: number[]): string {
    let [result, end] = ["", 0];
    const keep = (from: number, to: number) => {
        if (to <= end) return;
        result += from > end + 3 ? `…${text.slice(from, to)}` : text.slice(end, to);
        end = to;
    };
    keep(0, endOfWord(text, head - 1));
    for (const place of places.sort((a, b) => a - b)) keep(startOfWord(text, place), endOfWord(text, place));
    keep(text.length, text.length);
    return result;
}

/** Gives a function that shortens any of `texts`, and keeps whatever tells it from the others. */
export function abbreviator(texts: Iterable<string>): (text: string) => string {
    const sorted = [...new Set(texts)].sort();
    const [fromEarlier, fromLater] = [differences(sorted), differences([...sorted].reverse()).reverse()];
    const places = new Map(sorted.map((text, at) => [text, [...(fromEarlier[at] ?? []), ...(fromLater[at] ?? [])]]));
    return (text) => (text.length <= longestWhole ? text : keeping(text, places.get(text) ?? []));
}
