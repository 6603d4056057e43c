import type { Vocabulary } from "../../../core/settings.ts";
import { isSettled, nameOf, thingOf, withoutLeading, withoutTrailing } from "../../../text/index.ts";
import { type Reading, standsAlone, withoutArticle } from "./reading.ts";

/** The user's predicate that a phrase names, if any. */
export function predicateNamed(
  phrase: string,
  vocabulary: Vocabulary = {},
): Pick<Reading, "predicate" | "holds"> | undefined {
  const spelled = (name: string): string => name.toLowerCase().replaceAll("_", " ");
  for (const [predicate, { phrasings = [], values = "one" }] of Object.entries(vocabulary)) {
    if ([predicate, ...phrasings].some((name) => spelled(name) === spelled(phrase)))
      return { predicate, holds: values };
  }
  return undefined;
}

/** Reads "ENTITY PHRASING VALUE" and "ENTITY's PHRASING is VALUE" for the predicates that the user added. */
export function readByVocabulary(
  sentence: string,
  speaker: string | undefined,
  vocabulary: Vocabulary,
): Reading | undefined {
  if (!isSettled(sentence)) return undefined;
  const leading = withoutLeading(sentence);
  const marked = / (now|no longer|not)(?= )/.exec(leading.text);
  const text = marked ? leading.text.replace(marked[0], "") : leading.text;
  for (const [predicate, { phrasings = [], values = "one" }] of Object.entries(vocabulary)) {
    for (const phrasing of [...phrasings, predicate.replaceAll("_", " ")]) {
      const at = ` ${text.toLowerCase()}`.indexOf(` ${phrasing.toLowerCase()} `);
      if (at < 0) continue;
      const rest = text.slice(at + phrasing.length + 1);
      const [, owner, said = rest] = /^(?:(?:of|for) (.+?) )?(?:is|are|=|changed to) (.+)$/.exec(rest) ?? [];
      const subject =
        owner ??
        text
          .slice(0, at)
          .trim()
          .replace(/^(?:the|our)$/i, "");
      const thing = thingOf(subject || "we", speaker);
      const trailing = withoutTrailing(said);
      if (!thing || !standsAlone(trailing.text)) continue;
      return {
        entity: nameOf(thing),
        predicate,
        value: withoutArticle(trailing.text),
        holds: values,
        qualifier: trailing.scope ?? leading.scope ?? thing.scope,
        negated: marked !== null && marked[1] !== "now",
        timing:
          (marked && marked[1] !== "not") || leading.changed || trailing.changed ? "changed" : undefined,
      };
    }
  }
  return undefined;
}
