// Applies tools/common/report_rules.hpp, which says what a rule is. The command applies the same.
import { ReportError } from "./text";

export interface Rule {
    type: "object" | "array" | "string" | "boolean" | "number" | "integer" | "index";
    expected: string;
    members?: Record<string, string>;
    categories?: Record<string, string>;
    items?: string;
    least?: number;
    most?: number;
    of?: string;
}

type JsonObject = Record<string, unknown>;

/** A place within a value, and what is wrong there. */
type Flaw = string | null;

export function isObject(value: unknown): value is JsonObject {
    return typeof value === "object" && value !== null && !Array.isArray(value);
}

function isWithin({ least = -Infinity, most = Infinity }: Rule, value: number): boolean {
    return value >= least && value <= most;
}

class Checker {
    constructor(
        private readonly rules: Record<string, Rule>,
        private readonly report: JsonObject,
    ) {}

    check(value: unknown, nameOrNull: string): Flaw {
        const [name = "", orNull] = nameOrNull.split("|");
        if (orNull && value === null) return null;
        const rule = this.rules[name];
        if (!rule) throw new Error(`There is no rule "${name}".`);
        if (!this.fits(value, rule)) return ` must be ${rule.expected}`;
        if (Array.isArray(value)) return this.checkItems(value, rule);
        return isObject(value) ? this.checkMembers(value, rule) : null;
    }

    private checkItems(array: unknown[], { items = "" }: Rule): Flaw {
        for (const [index, item] of array.entries()) {
            const flaw = this.check(item, items);
            if (flaw) return `[${index}]${flaw}`;
        }
        return null;
    }

    private checkMembers(object: JsonObject, { members = {}, categories = {} }: Rule): Flaw {
        // In the command's order, so that both name the same field.
        for (const member of Object.keys(members).sort()) {
            const key = member.replace("?", "");
            if (object[key] === undefined && key === member) return `.${key} is missing`;
            const flaw = object[key] === undefined ? null : this.check(object[key], members[member] ?? "");
            if (flaw) return `.${key}${flaw}`;
        }
        const further = Object.entries(categories).find(([category]) => category === object.cat);
        return further ? this.check(object, further[1]) : null;
    }

    private fits(value: unknown, rule: Rule): boolean {
        const { type } = rule;
        if (Array.isArray(value)) return type === "array" && isWithin(rule, value.length);
        if (typeof value !== "number") return value !== null && type === typeof value;
        const whole = Number.isInteger(value);
        if (type !== "index") return (type === "number" || (type === "integer" && whole)) && isWithin(rule, value);
        const array = this.report[rule.of ?? ""];
        return whole && isWithin(rule, value) && Array.isArray(array) && value < array.length;
    }
}

/** Throws a ReportError that names the first wrong field. */
export function checkReport(rules: Record<string, Rule>, report: JsonObject): void {
    const flaw = new Checker(rules, report).check(report, "report");
    if (flaw) throw new ReportError(`it is not a valid report: ${flaw}.`);
}
