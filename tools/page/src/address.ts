// The form's texts in the page's address, so that a launch can be reloaded and sent.

export class Address {
    /** Browsers ignore a page that changes its address many times a second, as a key that is held would. */
    private keyIsHeld = false;

    constructor(
        private readonly form: HTMLFormElement,
        onChange: () => void,
    ) {
        form.addEventListener("keydown", (event) => (this.keyIsHeld = event.repeat), { capture: true });
        form.addEventListener("keyup", () => {
            const wasHeld = this.keyIsHeld;
            this.keyIsHeld = false;
            if (wasHeld) this.save();
        });
        addEventListener("hashchange", onChange);
    }

    /** The text of each input that is not blank, by its name. Null if the address has no launch. */
    read(): URLSearchParams | null {
        const texts = new URLSearchParams(location.hash.slice(1));
        return texts.has("target") ? texts : null;
    }

    save(): void {
        if (this.keyIsHeld) return;
        const texts = new URLSearchParams({ target: "" });
        for (const [name, text] of new FormData(this.form)) if (typeof text === "string" && text) texts.set(name, text);
        history.replaceState(null, "", `#${texts.toString()}`);
    }

    clear(): void {
        history.replaceState(null, "", location.href.replace(/#.*/, ""));
    }
}
