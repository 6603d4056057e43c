import type { Holds } from "../../../core/records/fact.ts";
import { isName, nameOf, OCCUPATIONS, thingOf, VAGUE } from "../../../text/index.ts";
import { type Reading, type Rule, splitLimit, standsAlone, withoutArticle } from "./reading.ts";
import { categoryOf } from "./usage.ts";

interface Role {
  /** Matches the verb's dictionary form and the words up to the value. */
  phrasing: RegExp;
  predicate: string;
  /** Whether a phrase can be its value. */
  takes: (value: string) => boolean;
  holds?: Holds;
  negated?: boolean;
}

const anything = (): boolean => true;
const named = (value: string): boolean => isName(withoutArticle(value));
/** A name that was typed without its capital. */
const uncased = (value: string): boolean =>
  /^(?!home$|night$|all$|times?$|fear$|free$|now$|myself$|scale$|peace$)\p{L}+$/u.test(value);
const address = (value: string): boolean => /^\S*[/.]\S+$/.test(value);
const place = (value: string): boolean =>
  named(value) || address(value) || /^(?:room|building|the \w+ floor)/i.test(value);
const party = (value: string): boolean => named(value) || /(?:team|squad|group)$|^@?\w+$/.test(value);
const team = (value: string): boolean => /^the .+ (?:team|squad)$/.test(value);
const trade = (value: string): boolean => OCCUPATIONS.has(value.split(" ").at(-1)?.toLowerCase() ?? "");

const SITE =
  /^(?:be|run|host|deploy|work|base|move|transfer) (?:in|to|at|from) the (\S+(?: \S+)?) (region|office|zone|namespace|cluster)$/;

const ROLES: Role[] = [
  {
    phrasing: /^(?:work (?:on|in)|be (?:on|in|part of)|join|(?:move|transfer|switch) to) /,
    predicate: "team",
    takes: team,
  },
  {
    phrasing: /^(?:live|reside|base|locate|headquarter) (?:in|at|on|out of) /,
    predicate: "location",
    takes: place,
  },
  { phrasing: /^(?:move|relocate|migrate)(?: back| over)? to /, predicate: "location", takes: place },
  {
    phrasing: /^(?:be|store|keep|go|write|host|run|deploy|serve|expose) (?:in|at|under|to) /,
    predicate: "location",
    takes: address,
  },
  { phrasing: /^(?:host|run|deploy|store|hold) in /, predicate: "location", takes: place },
  {
    phrasing:
      /^(?:work (?:at|for)|employ (?:by|at)|join|start(?: work)? at|(?:start|get|take|accept) a (?:new )?(?:job|role|position) (?:at|with)) /,
    predicate: "employer",
    takes: named,
  },
  { phrasing: /^work (?:at|for) (?=an? |the )/, predicate: "employer", takes: anything, holds: "some" },
  { phrasing: /^(?:leave|quit)(?: my job at)? /, predicate: "employer", takes: named, negated: true },
  {
    phrasing: /^(?:work as|promote to|(?:start|get|take) a (?:new )?job as) /,
    predicate: "occupation",
    takes: anything,
  },
  { phrasing: /^(?:be|become) (?=an? )/, predicate: "occupation", takes: trade },
  {
    phrasing: /^(?:study at|attend|go to) /,
    predicate: "school",
    takes: (value) => named(value) && /universit|college|school|^[A-Z]+$/i.test(value),
  },
  { phrasing: /^(?:report (?:in)?to|manage by) /, predicate: "manager", takes: party },
  { phrasing: /^(?:own by|belong to|(?:hand|transfer)(?: over)? to) /, predicate: "owner", takes: party },
  { phrasing: /^maintain by /, predicate: "maintainer", takes: party },
  { phrasing: /^(?:lead|head|run) by /, predicate: "lead", takes: party },
  { phrasing: /^(?:re)?assign to /, predicate: "assignee", takes: party },
  { phrasing: /^marry (?:to )?/, predicate: "spouse", takes: named },
  { phrasing: /^be (?:at|with) /, predicate: "employer", takes: named, holds: "some" },
  { phrasing: /^target /, predicate: "target", takes: named, holds: "some" },
  { phrasing: /^(?:live|base|locate) in /, predicate: "location", takes: uncased },
  { phrasing: /^work at /, predicate: "employer", takes: uncased },
  { phrasing: /^work in /, predicate: "office", takes: (value) => isName(value) && !categoryOf(value) },
  { phrasing: /^date /, predicate: "partner", takes: named },
  {
    phrasing: /^(?:name|rename to|go by) /,
    predicate: "name",
    takes: (value) => named(value) || !value.includes(" "),
  },
  { phrasing: /^drive (?=an? )/, predicate: "car", takes: anything },
  { phrasing: /^license under /, predicate: "licence", takes: anything },
  { phrasing: /^be on (?=the \S+ (?:plan|tier)$)/, predicate: "plan", takes: anything },
  {
    phrasing: /^(?:deploy|release|build) from /,
    predicate: "deploy branch",
    takes: (value) => /^(?:the )?\S+(?: branch)?$/.test(value),
  },
];

/** Where someone lives and works, who owns what, and the like. */
export const role: Rule = ({ verb, subject, object, thing, passive }) => {
  const phrase = `${passive && verb === "call" ? "name" : verb} ${object}`;
  const entity = nameOf(thing);
  const workplace = /^work (remotely|from home|(?:from|in|at) the office|on-?site)$/.exec(phrase)?.[1];
  if (workplace)
    return [
      {
        entity,
        predicate: "workplace",
        value: /remote|home/.test(workplace) ? "remote" : "on-site",
        holds: "one",
      },
    ];
  const [, site, kind] = SITE.exec(phrase) ?? [];
  if (site && kind && standsAlone(site)) return [{ entity, predicate: kind, value: site, holds: "one" }];
  // A thing is where it is, but a person who "is in Paris" may be visiting.
  const sited =
    (/^(?:the|our) /i.test(subject) || /^(?:office|home|house|flat|apartment|gym|desk)$/.test(thing.head)) &&
    thing.head !== "" &&
    !VAGUE.has(thing.head) &&
    !OCCUPATIONS.has(thing.head) &&
    !categoryOf(phrase.slice(6));
  if (sited && /^be (?:in|at|on) /.test(phrase) && place(phrase.slice(6))) {
    const dweller = entity.replace(/ home$/, "");
    return [{ entity: dweller, predicate: "location", value: phrase.slice(6), holds: "one" }];
  }

  for (const { phrasing, predicate, takes, holds = "one", negated } of ROLES) {
    const match = phrasing.exec(phrase);
    if (!match) continue;
    const { value, limit } = splitLimit(phrase.slice(match[0].length));
    if (!standsAlone(value) || !takes(value)) continue;
    const fact: Reading = {
      entity,
      predicate,
      value: withoutArticle(value),
      holds,
      ...(negated && { negated }),
    };
    return [fact, ...secondRole(fact, phrase, limit)];
  }
  return undefined;
};

/** "A nurse at Mercy Hospital" and "at Acme as a designer" each state two things. */
function secondRole(first: Reading, phrase: string, rest: string | undefined): Reading[] {
  if (rest === undefined) return [];
  const value = withoutArticle(rest);
  if (first.predicate === "occupation" && phrase.endsWith(` at ${rest}`) && named(rest)) {
    return [{ ...first, predicate: "employer", value }];
  }
  return first.predicate === "employer" && trade(rest) ? [{ ...first, predicate: "occupation", value }] : [];
}

const DUTIES: [RegExp, string][] = [
  [/^(?:own|take over(?: ownership of)?|be (?:responsible for|in charge of)) (?!as )/, "owner"],
  [/^maintain /, "maintainer"],
  [/^(?:lead|head(?: up)?) /, "lead"],
  [/^manage /, "manager"],
];

/** "Dana owns billing" is about billing, which has one owner, and not about Dana, who may own much. */
export const duty: Rule = ({ verb, object, thing, passive, speaker }) => {
  if (passive || !(thing.agent || /^(?:team|squad|group)$/.test(thing.head))) return undefined;
  const phrase = `${verb} ${object}`;
  for (const [phrasing, predicate] of DUTIES) {
    const match = phrasing.exec(phrase);
    const charge = match && thingOf(phrase.slice(match[0].length).replace(/ from \S+$/, ""), speaker);
    if (!charge || /^(?:\d|two|three|to )/.test(object) || VAGUE.has(charge.head)) continue;
    return [{ entity: nameOf(charge), predicate, value: nameOf(thing), holds: "one" }];
  }
  return undefined;
};
