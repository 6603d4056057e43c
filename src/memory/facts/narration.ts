import { ATTRIBUTES, STATES } from "../../text/index.ts";
import type { Reading } from "./readings/reading.ts";
import { categoryOf } from "./readings/usage.ts";

/** Attributes of whatever is being listed or counted just now. */
const LISTED =
  /^(?:price|cost|fee|date|number|count|type|name|size|length|format|coverage|duration|rate|priority|age|time)$/;
/** With no subject, these are about the code in view and not about the project. */
const OF_THE_CODE = /^(?:default|path|location|min|max|window|model|indent|indentation|url|plan)$/;
const NUMBERED_PLACE = /^\d+$|\b(?:line|field|row|column|step) \d/i;

const LABEL = /^[^:]{1,40}:/;
const STEP_IN_AN_ARGUMENT = /^(?:wait|so|but|no|then|and|okay|ok|hmm|actually|previously|initially|here)\b/i;
/** A name in code that is no constant, as the subject: "`right` is False". */
const ABOUT_A_VARIABLE = /^(?:[\w,]+ ){0,2}`[^`]*[a-z][^`]*` /;
const LITERAL_VALUE = /\b(?:True|False|None)\b/;

/** Whether a fact in an assistant's reply outlasts the reply. One at work thinks aloud, and traces code line by line. */
export function isLasting(reading: Reading, sentence: string): boolean {
  const isWorking = [LABEL, STEP_IN_AN_ARGUMENT, ABOUT_A_VARIABLE, LITERAL_VALUE].some((sign) =>
    sign.test(sentence),
  );
  return !isWorking && isLastingAttribute(reading);
}

function isLastingAttribute({ entity, predicate, holds, value }: Reading): boolean {
  const head = predicate.split(" ").at(-1) ?? "";
  if (holds === "many" || LISTED.test(head)) return false;
  if (entity === "project" && OF_THE_CODE.test(predicate)) return false;
  // "The fix works for this case" names no employer.
  if (NUMBERED_PLACE.test(entity) || (head === "employer" && !/^\p{Lu}/u.test(value))) return false;
  return (
    ATTRIBUTES.has(head) || categoryOf(value) !== undefined || (STATES.has(value) && predicate !== "status")
  );
}
