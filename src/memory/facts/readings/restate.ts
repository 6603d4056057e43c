import { CHANGE_VERBS, thingOf, wordSet } from "../../../text/index.ts";
import type { Statement } from "./reading.ts";
import { categoryOf } from "./usage.ts";

const PARTICLES = /^(?:(?:back|over|up|down|out|forward|away) )+/;
const PREPOSITION = /^(?:from|to|onto|off|at|in|on|by|with|for|under|back|over|up|down|out) /;
const OBJECT_THEN_REST = /^(?!jobs |house |teams )(.+?) ((?:from|to|back|over|up|down|at|in|on) .+)$/;
const SWITCHING = /^(?:(on|off) )?(?!back |to )(.+?)(?: (?:back )?(on|off|public|private|optional))?$/;
const KEEPING = wordSet("host keep store retain cap limit hold schedule");

/**
 * Restates what someone did to a thing as a statement about the thing, with its new value alone:
 * "we raised the timeout from 30 s to 60 s" becomes "the timeout is raised to 60 s".
 */
export function restate(statement: Statement): Statement {
  const { verb, subject, object, passive, thing } = statement;
  if (object.startsWith("support for ")) return statement;
  if (!passive && (verb === "enable" || verb === "disable")) return about(statement, object, { object: "" });
  if (verb === "replace") return replacement(statement);

  const [, before, switched, after] = (/^(?:turn|switch|make)$/.test(verb) && SWITCHING.exec(object)) || [];
  const position = before ?? after;
  if (switched && position) return about(statement, switched, { object: position });

  if (verb === "use" && passive && /^(?:for|as) /.test(object)) {
    return about(statement, "we", { passive: false, object: `${subject} ${object}` });
  }
  if ((verb === "drop" || verb === "remove") && !passive && categoryOf(object)) {
    return { ...statement, verb: "use", negated: true };
  }
  if (verb === "go" && /^(?:up|down|from|back to) /.test(object))
    return destination({ ...statement, verb: "change" });
  if (CHANGE_VERBS.has(verb)) return destination(aboutItsObject(statement));
  return thing.head === "" && KEEPING.has(verb) ? aboutItsObject(statement) : statement;
}

/** A subject that can't be resolved leaves nothing to read. */
function about(statement: Statement, subject: string, changes: Partial<Statement>): Statement {
  const thing = thingOf(subject, statement.speaker);
  return thing ? { ...statement, thing, subject, passive: true, ...changes } : { ...statement, object: "" };
}

function aboutItsObject(statement: Statement): Statement {
  const [, moved, rest] =
    (!PREPOSITION.test(statement.object) && OBJECT_THEN_REST.exec(statement.object)) || [];
  return moved && rest ? about(statement, moved, { object: rest }) : statement;
}

/** Parts "from A to B" into the new value and the former one. "Off A" alone says that A is no longer used. */
function destination(statement: Statement): Statement {
  const path = statement.object.replace(PARTICLES, "");
  const { former, value } =
    (
      /^(?:from|off) (?<former>.+?) (?:to|onto) (?<value>.+)$/.exec(path) ??
      /^to (?<value>.+?) (?:from|instead of) (?<former>.+)$/.exec(path)
    )?.groups ?? {};
  if (value) return { ...statement, object: `to ${value}`, former };
  const left = /^(?:from|off(?: of)?) (.+)$/.exec(path)?.[1];
  if (left && categoryOf(left))
    return { ...statement, verb: "use", passive: false, object: left, negated: true };
  return { ...statement, object: path };
}

/** "We replaced Jest with Vitest", "Jest was replaced by Vitest", "Kim replaced Lee as lead". */
function replacement(statement: Statement): Statement {
  const { subject, object, passive } = statement;
  const post = /^.+? as (?:the |our )?(.+)$/.exec(object)?.[1];
  if (post && !passive && !object.includes(" with "))
    return { ...statement, verb: "be", object: `the ${post}` };
  const both = /^(.+?) (?:with|by) (.+)$/.exec(passive ? `${subject} ${object}` : object);
  const changes = { verb: "switch", object: `to ${both?.[2] ?? subject}`, former: both?.[1] ?? object };
  return both && !passive ? { ...statement, ...changes } : about(statement, "we", changes);
}
