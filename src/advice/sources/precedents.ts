import { type Diagnostic, isLintRule, mayHaveLostCode } from "../../calls/index.ts";
import { checkPreconditions, keysOf } from "../../conditions/index.ts";
import { count } from "../../core/wording.ts";
import { frame } from "../../screening/index.ts";
import type { Ask, Entry, Knowledge } from "../ask.ts";
import { type Answer, answersTo } from "../precedents/choose-precedents.ts";
import { addedWords, gistOf, sessionCount, suppresses } from "../precedents/compare-fixes.ts";
import { wordPrecedent } from "../precedents/word-precedent.ts";
import { isHeldOutOfPrecedents } from "../select/reach.ts";

const MOST_GIVEN = 2;
/** With the heading, they stay within 2,400 characters. */
const MOST_CHARACTERS = 2300;
/** So many of a failure's diagnostics are looked up. */
const MOST_CUES = 8;

/** How a failure's diagnostics were ended before, in this project. Each of the first two gets one, or the first gets two ways. */
export async function precedents(knowledge: Knowledge, ask: Ask): Promise<Entry[]> {
  if (ask.about !== "failure" || !ask.failed) return [];
  const { call, diagnostics: all, seen } = ask.failed;
  const diagnostics = onePerKey(all).slice(0, MOST_CUES);
  const { audience } = knowledge;
  if (diagnostics.length === 0 || !((await knowledge.offersPrecedents()) ?? audience.policy === "solo"))
    return [];

  const known = await knowledge.precedents(
    diagnostics.flatMap((each) => (mayHaveLostCode(each) ? [each, { wording: each.wording }] : each)),
  );
  const answers = diagnostics
    .map((diagnostic) => answersTo(diagnostic, call, known))
    // Once a session has seen how a diagnostic was ended, the runner-up adds nothing.
    .filter((each) => !each.some(({ precedent }) => seen.includes(precedent.id)));
  const keys = keysOf({ must: answers.flat().flatMap(({ precedent }) => precedent.must), must_not: [] });
  const environment = keys.length === 0 ? {} : await knowledge.environment(keys);
  // A fact that can't be looked up is not known to have changed.
  const obstaclesTo = ({ precedent: { must } }: Answer): NonNullable<Entry["obstacles"]> =>
    checkPreconditions({ must, must_not: [] }, environment)
      .blocking.filter(({ reason }) => reason !== "unknown")
      .map(({ truth, ...obstacle }) => obstacle);

  const applying = answers.map((each) => each.filter((answer) => obstaclesTo(answer).length === 0));
  const withheld = answers.flatMap(([best], index) => (best && applying[index]?.length === 0 ? best : []));
  const held_out = isHeldOutOfPrecedents(audience);
  return [
    ...withinBudget(inOrderOfUse(applying).map(entryOf)).map((entry) => ({ ...entry, held_out })),
    ...(held_out ? [] : withheld).map((answer) => ({ ...entryOf(answer), obstacles: obstaclesTo(answer) })),
  ];
}

function onePerKey(diagnostics: readonly Diagnostic[]): Diagnostic[] {
  return diagnostics.filter(
    ({ key }, index) => diagnostics.findIndex((other) => other.key === key) === index,
  );
}

/**
 * That a check fails already, the best fix of each diagnostic, another way for each, then a dead end or a held fix.
 * One edit that met two is given once.
 */
function inOrderOfUse(answers: readonly Answer[][]): Answer[] {
  const isFix = ({ precedent }: Answer): boolean => precedent.ending === "fixed" && precedent.held === null;
  const fixes = answers.map((each) => each.filter(isFix));
  const others = answers.flat().filter((each) => !isFix(each));
  const found = others.find(({ precedent }) => precedent.untouched);
  const ordered = [
    ...(found ? [found] : []),
    ...fixes.flatMap(([first]) => first ?? []),
    ...fixes.flatMap(anotherWay),
    ...(found ? [] : others.slice(0, 1)),
  ];
  const said = ordered.map(({ precedent }) => gistOf({ ...precedent, key: "" }));
  return ordered.filter((_answer, index) => said.indexOf(`${said[index]}`) === index);
}

/**
 * A second fix is worth its room if it is another of the project's ways. Mending the code always is one, beside
 * silencing the check. Silencing it, or changing a call in another way, is one only if several sessions did so.
 */
function anotherWay([first, ...rest]: readonly Answer[]): Answer[] {
  if (!first) return [];
  const best = first.precedent;
  if (suppresses(best)) return rest.filter(({ precedent }) => !suppresses(precedent)).slice(0, 1);
  const others = rest.filter(({ precedent }) => {
    if (isLintRule(best)) return suppresses(precedent);
    return (
      best.about === "call" &&
      precedent.added.length > 0 &&
      !precedent.added.some((part) => addedWords(best).includes(part))
    );
  });
  const sessionsOf = (answers: readonly Answer[]): number =>
    sessionCount(answers.map(({ precedent }) => precedent));
  return sessionsOf(others) >= Math.max(2, sessionsOf([first, ...rest]) / 5) ? others.slice(0, 1) : [];
}

function withinBudget(entries: readonly Entry[]): Entry[] {
  const given: Entry[] = [];
  let room = MOST_CHARACTERS;
  for (const entry of entries) {
    if (given.length === MOST_GIVEN || entry.text.length >= room) continue;
    given.push(entry);
    room -= entry.text.length + 1;
  }
  return given;
}

function entryOf(answer: Answer): Entry {
  const { precedent, sessions } = answer;
  const { id, at, error, ending, held } = precedent;
  const often =
    sessions > 1 && ending === "fixed" && held === null ? `, error met in ${sessions} sessions` : "";
  const label = `precedent ${id}, unreviewed, ${at.slice(0, 10)}${often}`;
  return { kind: "precedent", id, title: error, pinned: false, text: frame(label, wordAnswer(answer)) };
}

function wordAnswer({ precedent, sessions }: Answer): string {
  const { held, held_for, ending, detour, untouched, file = "" } = precedent;
  const met = `Met in ${count(sessions, "session")}`;
  if (held !== null)
    return held_for === "sandbox"
      ? `${met}. The host's sandbox was the cause, and the fix waits for a maintainer. Ask the user how to go on.`
      : `${met}. What ended it is not known to be harmless, and waits for a maintainer. If it stops you, tell the user.`;
  const quoted = wordPrecedent(precedent);
  if (untouched)
    return `${quoted}\nIt looks pre-existing: ${count(sessions, "session")} met it in ${file}, made no edit to that file, and left it.`;
  return ending === "open" && detour === undefined
    ? `${quoted}\n${met}, and nothing was seen to end it.`
    : quoted;
}
