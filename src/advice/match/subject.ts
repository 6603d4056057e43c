import { distinctTermsOf } from "../../text/index.ts";

/** Words that requests and notes have whatever they are about. */
const COMMONPLACE = new Set(
  distinctTermsOf(`please thanks ok okay yes yeah sure let go ahead continue proceed resume try now also still just
    remember note mind fyi decide decision agree choose keep instead rather always never need want like think know
    add fix make use run get set put take give show tell look see check find write change update remove work help
    commit push merge pr branch code file project thing way time new one first last next good right well really`),
);

/** Those of a text's terms that say what it is about. */
export function subjectOf(terms: readonly string[]): string[] {
  return terms.filter((term) => !COMMONPLACE.has(term));
}
