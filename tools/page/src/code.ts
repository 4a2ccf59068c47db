// The launch as Suri, CUDA and HIP spell it.
import { byId, html, type Child } from "./dom";
import { axisNames, cudaStaticBytes, product, rankOf, type Launch } from "./launch";

function suriCode(launch: Launch): string[] {
    const rank = rankOf(launch);
    const slowestFirst = (axes: readonly (bigint | string)[]) => axes.slice(0, rank).reverse().join(", ");
    const members: string[] = [];
    if (launch.cooperative) members.push("static constexpr bool cooperative = true;");
    if (launch.dynamicSharedBytes > 0n)
        members.push(
            "static auto dynamicShared(auto...) {",
            `  return suri::arrays<char>(${launch.dynamicSharedBytes});`,
            "}",
        );
    return [
        ...(rank > 1 ? [`// Slowest axis first: ${slowestFirst(axisNames)}`] : []),
        `suri::Vec const grid{${slowestFirst(launch.blocks)}};`,
        `suri::Vec const block{${slowestFirst(launch.threads)}};`,
        "queue.launch(suri::WorkDiv{grid, block},",
        "             Kernel{}, args...);",
        ...(members.length > 0 ? ["", "// In struct Kernel:", ...members] : []),
    ];
}

function vendorCode(launch: Launch, api: "cuda" | "hip"): string[] {
    const rank = rankOf(launch);
    if (product(launch.blocks) === 0n) return ["// A grid of no blocks is an error here.", "// Leave the launch out."];
    const total = launch.staticSharedBytes + launch.dynamicSharedBytes;
    const allDynamic = api === "cuda" && launch.staticSharedBytes > cudaStaticBytes;
    const shared = allDynamic ? total : launch.dynamicSharedBytes;
    const lines = [
        ...(allDynamic ? ["// Too much for __shared__ variables:", "// make all of it extern __shared__."] : []),
        `dim3 const grid(${launch.blocks.slice(0, rank).join(", ")});`,
        `dim3 const block(${launch.threads.slice(0, rank).join(", ")});`,
    ];
    if (api === "cuda" && total > cudaStaticBytes)
        lines.push("cudaFuncSetAttribute(kernel,", "  cudaFuncAttributeMaxDynamicSharedMemorySize,", `  ${shared});`);
    if (launch.cooperative)
        lines.push(
            "void* pointers[] = {&args...};",
            `${api}LaunchCooperativeKernel(kernel,`,
            `  grid, block, pointers, ${shared}, stream);`,
        );
    else if (api === "cuda") lines.push(`kernel<<<grid, block, ${shared}, stream>>>(`, "  args...);");
    else lines.push("hipLaunchKernelGGL(kernel, grid, block,", `  ${shared}, stream, args...);`);
    return lines;
}

function highlight(code: string): Child[] {
    return code
        .split(/(\/\/.*|\b(?:\d+|auto|bool|char|const|constexpr|return|static|true|void)\b)/)
        .map((token, at) => {
            if (at % 2 === 0) return token;
            if (token.startsWith("//")) return html("span", { class: "comment" }, token);
            return html("span", { class: /^\d/.test(token) ? "number" : "keyword" }, token);
        });
}

async function copy(code: HTMLElement, button: HTMLElement): Promise<void> {
    try {
        await navigator.clipboard.writeText(code.textContent);
        button.textContent = "Copied";
    } catch {
        getSelection()?.selectAllChildren(code);
        button.textContent = "Selected";
    }
    setTimeout(() => (button.textContent = "Copy"), 1500);
}

function addListing(name: string): HTMLElement {
    const code = html("pre", { role: "region", "aria-label": `${name} code`, tabindex: 0 });
    const button = html("button", { type: "button", "aria-label": `Copy the ${name} code` }, "Copy");
    button.addEventListener("click", () => void copy(code, button));
    byId("code").append(html("div", {}, html("header", {}, html("h2", {}, name), button), code));
    return code;
}

export class CodePanel {
    private readonly suri = addListing("Suri");
    private readonly cuda = addListing("CUDA");
    private readonly hip = addListing("HIP");

    show(launch: Launch): void {
        this.suri.replaceChildren(...highlight(suriCode(launch).join("\n")));
        this.cuda.replaceChildren(...highlight(vendorCode(launch, "cuda").join("\n")));
        this.hip.replaceChildren(...highlight(vendorCode(launch, "hip").join("\n")));
    }
}
