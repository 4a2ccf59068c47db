import { html, type Child } from "../dom";
import { count } from "../format";

/** More rows are added on request, since a library can have tens of thousands of kernels. */
const rowsAtOnce = 200;
const collator = new Intl.Collator("en", { numeric: true });

export interface Column<Row> {
    title: string;
    /** A second line of the heading. */
    detail?: string;
    kind: "name" | "text" | "number" | "time";
    /** What it sorts by. Null is unknown, and comes last either way. */
    key(row: Row): string | number | null;
    render(row: Row): Child[];
}

function compare(a: string | number | null, b: string | number | null, sign: number): number {
    if (a === null || b === null) return Number(a === null) - Number(b === null);
    return sign * (typeof a === "number" && typeof b === "number" ? a - b : collator.compare(String(a), String(b)));
}

/** Evens out what people type in other ways than a table shows it. */
function searchable(text: string): string {
    return text
        .toLowerCase()
        .replace(/(?<=\d),(?=\d{3})/g, "")
        .replace(/(?<=\d)\s*[x×]\s*(?=\d)/g, "x")
        .replaceAll("µ", "u");
}

/** A sortable table whose rows can be chosen. It first sorts by time if it has such a column. */
export class Table<Row> {
    readonly element;
    private readonly headings = new Map<Column<Row>, HTMLElement>();
    private readonly body = html("tbody");
    private readonly more = html("button", { type: "button", class: "more" });
    private readonly drawn = new Map<Row, HTMLElement>();
    private readonly texts = new Map<Row, string>();
    private sortedBy: Column<Row> | undefined;
    private descending = true;
    private rows: Row[] = [];
    private marked: Row | undefined;

    constructor(
        label: string,
        private readonly columns: Column<Row>[],
        private readonly allRows: Row[],
        private readonly onChoose: (row: Row, byPointer: boolean) => void,
    ) {
        this.sortedBy = columns.find(({ kind }) => kind === "time");
        const head = html("thead", {}, html("tr", {}, ...columns.map((column) => this.heading(column))));
        this.element = html(
            "div",
            { class: "table" },
            html("table", { "aria-label": label }, head, this.body),
            this.more,
        );
        this.more.addEventListener("click", () => {
            const firstNew = this.drawn.size;
            this.drawMore();
            this.focus(this.body.rows[firstNew]);
        });
        this.body.addEventListener("keydown", (event) => this.navigate(event));
    }

    /** Shows the rows that have each word of `query`. */
    filter(query: string): void {
        const words = searchable(query).split(/\s+/).filter(Boolean);
        this.show(this.allRows.filter((row) => words.every((word) => this.textOf(row).includes(word))));
    }

    /** Shows which row is in the viewer. */
    mark(row: Row | undefined): void {
        this.marked = row;
        for (const [candidate, line] of this.drawn) line.ariaCurrent = candidate === row ? "true" : null;
    }

    /** What its cells show, and the whole of any name that they shorten. */
    private textOf(row: Row): string {
        let text = this.texts.get(row);
        if (text === undefined) {
            const parts = this.columns.flatMap((column) => [
                ...column.render(row).map((child) => (typeof child === "string" ? child : child.textContent)),
                column.kind === "name" || column.kind === "text" ? column.key(row) : "",
            ]);
            text = searchable(parts.join("\n"));
            this.texts.set(row, text);
        }
        return text;
    }

    private show(rows: Row[]): void {
        const { sortedBy, descending } = this;
        this.rows = sortedBy
            ? [...rows].sort((a, b) => compare(sortedBy.key(a), sortedBy.key(b), descending ? -1 : 1))
            : rows;
        for (const [column, heading] of this.headings)
            heading.ariaSort = column === sortedBy ? (descending ? "descending" : "ascending") : null;
        this.drawn.clear();
        this.body.replaceChildren();
        if (rows.length === 0)
            this.body.append(
                html("tr", { class: "empty" }, html("td", { colspan: this.columns.length }, "Nothing to show.")),
            );
        this.drawMore();
        this.element.scrollTop = 0;
    }

    /** Tab stops at one row only, so that a long table does not stand between the keyboard and the viewer. */
    private focus(line: Element | null | undefined): void {
        const button = line?.querySelector("button");
        if (!button) return;
        this.body.querySelector("[tabindex='0']")?.setAttribute("tabindex", "-1");
        button.tabIndex = 0;
        button.focus();
    }

    private navigate(event: KeyboardEvent): void {
        const line = document.activeElement?.closest("tr");
        const targets: Record<string, Element | null | undefined> = {
            ArrowUp: line?.previousElementSibling,
            ArrowDown: line?.nextElementSibling,
            Home: this.body.firstElementChild,
            End: this.body.lastElementChild,
        };
        if (!(event.key in targets)) return;
        event.preventDefault();
        this.focus(targets[event.key]);
    }

    private heading(column: Column<Row>): HTMLElement {
        const button = html(
            "button",
            { type: "button" },
            html("span", {}, column.title),
            " ",
            html("small", {}, column.detail ?? ""),
        );
        button.addEventListener("click", () => {
            this.descending =
                column === this.sortedBy ? !this.descending : column.kind === "number" || column.kind === "time";
            this.sortedBy = column;
            this.show(this.rows);
        });
        const heading = html("th", { scope: "col", class: column.kind }, button);
        this.headings.set(column, heading);
        return heading;
    }

    private drawMore(): void {
        for (const row of this.rows.slice(this.drawn.size, this.drawn.size + rowsAtOnce)) {
            const cells = this.columns.map((column) => {
                const content = column.render(row);
                return html(
                    "td",
                    { class: column.kind },
                    ...(column.kind === "name"
                        ? [html("button", { type: "button", tabindex: this.drawn.size === 0 ? 0 : -1 }, ...content)]
                        : content),
                );
            });
            const line = html("tr", {}, ...cells);
            line.addEventListener("click", (event) => this.onChoose(row, event.detail > 0));
            this.drawn.set(row, line);
            this.body.append(line);
        }
        this.mark(this.marked);
        this.more.hidden = this.drawn.size === this.rows.length;
        this.more.textContent = `Show more: ${count(this.drawn.size)} of ${count(this.rows.length)} are listed`;
    }
}
