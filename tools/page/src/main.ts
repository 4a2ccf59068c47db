import { byId, html } from "./dom";
import { Planner } from "./planner";
import { parseDocument } from "./report/document";
import { ReportPanel } from "./report/panel";
import { readReport } from "./report/report";
import { readText } from "./report/text";
import { watchTheme } from "./theme";
import { Viewer } from "./viewer";

function showFailure(what: string, error: unknown): void {
    const failure = byId("failure");
    failure.textContent = `${what}: ${error instanceof Error ? error.message : String(error)}`;
    failure.hidden = false;
    failure.scrollIntoView({ block: "nearest" });
}

/** Calls `open` with each file that is picked or dropped. */
function acceptFiles(open: (file: File) => Promise<void>): void {
    const picker = byId("file", HTMLInputElement);
    byId("open").addEventListener("click", () => picker.click());
    picker.addEventListener("change", () => {
        if (picker.files?.[0]) void open(picker.files[0]);
        picker.value = ""; // The same file may be picked again after another run.
    });
    for (const type of ["dragover", "dragleave", "drop"] as const)
        document.addEventListener(type, (event) => {
            if (!event.dataTransfer?.types.includes("Files")) return;
            event.preventDefault();
            document.body.classList.toggle("dropping", type === "dragover");
            if (type === "drop" && event.dataTransfer.files[0]) void open(event.dataTransfer.files[0]);
        });
}

async function start(): Promise<void> {
    document.head.append(html("link", { rel: "icon", href: byId("logo", HTMLImageElement).src }));
    const planner = await Planner.load();
    const viewer = new Viewer(planner);
    watchTheme(() => viewer.update());

    // A file that is refused leaves the page as it was.
    const open = async (name: string, text: string | Promise<string>) => {
        try {
            new ReportPanel(readReport(parseDocument(await text, planner)), planner, viewer).open();
            byId("failure").hidden = true;
            return true;
        } catch (error) {
            showFailure(`Cannot open ${name}`, error);
            return false;
        }
    };
    acceptFiles(async (file) => {
        if (await open(file.name, readText(file, planner.reportLimits))) viewer.address.clear();
    });
    const embedded = byId("suri-data").textContent;
    if (embedded !== "null") await open("the report in this page", embedded);
    viewer.loadAddress();
}

start().catch((error: unknown) => showFailure("The viewer cannot start in this browser", error));
