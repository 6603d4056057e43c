import {
  ATTRIBUTES,
  CHANGE_VERBS,
  LIGHT_VERBS,
  nameOf,
  type Quantity,
  quantityIn,
  SEVERAL,
  singular,
  VAGUE,
  wordMap,
  wordSet,
} from "../../../text/index.ts";
import { type Reading, type Rule, type Statement, splitLimit, standsAlone } from "./reading.ts";
import { categoryOf } from "./usage.ts";

const SCHEDULE = wordSet("day time date frequency");
const LINKS = wordSet(
  "the a an our my its on at in to for of after by with within every out off up place is",
);

/** The attribute that a verb or an adjective measures. */
const MEASURED = wordMap({
  timeout: "time",
  lifetime: "expire last valid",
  retention: "keep retain store delete purge",
  price: "cost charge price",
  limit: "limit cap allow",
  salary: "earn make",
  weight: "weigh",
  require: "need",
});

/** "The API listens on port 8080", "backups run daily at 2am", "logs are kept for 30 days", "has 3 nodes". */
export const measure: Rule = (statement) => {
  const quantity = quantityIn(statement.object);
  if (!quantity || categoryOf(statement.object.replace(/^(?:on|to|in|with) /, ""))) return undefined;
  const { before, kind } = quantity;
  const words = before.split(" ").filter((word) => word !== "" && !LINKS.has(word));
  const linked = before === "" || LINKS.has(before.split(" ").at(-1) ?? "");
  if (kind === "count" && !linked) return undefined;
  if (kind === "version" && words.length > 0) return undefined;
  if (words.length > 0 && !standsAlone(words.join(" "), 3)) return [];
  if (statement.timing === "past" && !isLasting(statement, quantity)) return [];

  const { verb, thing } = statement;
  const activity = thing.head === "" && words.length === 0 && verb === "run" && SCHEDULE.has(kind);
  const light =
    (LIGHT_VERBS.has(verb) && !activity) || CHANGE_VERBS.has(verb) || /^(?:port|region|version)$/.test(kind);
  const aspect = (light ? words : [verb, ...words]).map((word) => MEASURED.get(word) ?? word);
  // "I have a meeting on Monday" tells of one of many, and "we are on Monday" of nothing.
  if (SCHEDULE.has(kind) && (/^an? /.test(before) || (aspect.length === 0 && thing.head === ""))) return [];
  return SCHEDULE.has(kind) ? schedule(statement, aspect, quantity) : amount(statement, aspect, quantity);
};

/** "Ran on port 80" was a state, where "ran 5 miles" and "took an hour" were events. */
function isLasting({ verb }: Statement, { kind }: Quantity): boolean {
  return /^(?:port|region|version)$/.test(kind) || /^(?:expire|retain|cost|time)$/.test(verb);
}

/** A day and a time of day are separate facts, since one can change without the other. */
function schedule({ thing, verb }: Statement, aspect: string[], first: Quantity): Reading[] {
  const facts: Reading[] = [];
  let rest = "";
  for (let next: Quantity | undefined = first; next && SCHEDULE.has(next.kind); next = quantityIn(rest)) {
    const kind = next.kind === "time" && aspect.length === 0 && verb === "end" ? "end time" : next.kind;
    facts.push({
      entity: nameOf(thing),
      predicate: [...aspect, kind].join(" "),
      value: next.text,
      holds: "one",
    });
    rest = next.after;
    if (/^(?:instead of|rather than|not) /.test(rest))
      return facts.map((fact) => ({ ...fact, timing: "changed" }));
  }
  if (rest !== "" && !/^(?:in|on|for|during) /.test(rest)) return [];
  return facts.map((fact) => (rest === "" ? fact : { ...fact, qualifier: rest.replace(/^\w+ /, "") }));
}

function amount(
  { thing, verb }: Statement,
  aspect: string[],
  { kind, text, before, after }: Quantity,
): Reading[] {
  const { value: counted, limit } = splitLimit(`- ${after}`.trim());
  const noun = counted
    .slice(2)
    .replace(/(?:^| )(?:instead of|rather than) .*/, "")
    .replace(/^of |(?<= )of (?:the |our )?/, "");
  if (noun !== "" && (!standsAlone(noun, 3) || VAGUE.has(singular(noun.split(" ").at(-1) ?? "")))) return [];
  if (/\b(?:ago|later|more|left|remaining|complete|done|from|and)\b/.test(noun)) return [];
  if (limit !== undefined && !standsAlone(limit, 4)) return [];
  const age =
    text.endsWith(" old") ||
    (kind === "count" &&
      before + noun === "" &&
      text.length < 3 &&
      verb === "be" &&
      (thing.agent || SEVERAL.has(thing.head)));
  if (age)
    return [{ entity: nameOf(thing), predicate: "age", value: text.split(" ")[0] ?? text, holds: "one" }];

  const described = noun !== "" && noun !== "times" && noun !== "long" ? [...aspect, noun] : aspect;
  const named = described.some((word) => ATTRIBUTES.has(singular(word.split(" ").at(-1) ?? "")));
  const words =
    kind === "rate" ? ["rate limit"] : named || kind === "count" ? described : [...described, kind];
  if (words.length === 0 || (verb === "return" && noun === "")) return [];
  const value = kind === "port" ? text.slice("port ".length) : text;
  return [
    {
      entity: nameOf(thing),
      predicate: words.join(" "),
      value,
      holds: "one",
      ...(limit && { qualifier: limit }),
    },
  ];
}
