import { nameOf } from "../english/noun-phrase.ts";
import { PASSING, VAGUE } from "../lexicon/nouns.ts";
import { RELATION_VERBS, thirdPerson } from "../lexicon/verbs.ts";
import { type Rule, standsAlone, withoutArticle } from "./reading.ts";

/**
 * What adds up: "supports XML", "likes jazz", "is thread-safe". These facts never displace each other.
 * They are kept so that a later "no longer supports XML" finds what it denies.
 */
export const relation: Rule = ({ verb, object, thing, passive, timing, negated }) => {
  if (timing === "past" || VAGUE.has(thing.head)) return [];
  const entity = nameOf(thing);
  if (verb === "be" || passive) {
    const quality = passive ? `${verb.replace(/e?$/, "ed")} ${object}`.trim() : object;
    const lasting = thing.head !== "" || /^(?:an? |allergic )/.test(quality);
    if (!lasting || !standsAlone(quality, 4) || PASSING.has(quality.split(" ")[0] ?? "")) return [];
    return [{ entity, predicate: "is", value: quality, holds: "many" }];
  }

  const [, stopped] = /^(?:(?:quit|stop) |give up )(.+)$/.exec(`${verb} ${object}`) ?? [];
  if (stopped && /^(?:coffee|tea|alcohol|meat|sugar|dairy)$/.test(stopped)) {
    const predicate = /^(?:coffee|tea|alcohol)$/.test(stopped) ? "drinks" : "eats";
    return [{ entity, predicate, value: stopped, holds: "many", negated: true }];
  }
  if (/^(?:drop|remove)$/.test(verb) && object.startsWith("support for ")) {
    return [{ entity, predicate: "supports", value: object.slice(12), holds: "many", negated: true }];
  }
  if (!RELATION_VERBS.has(verb)) return [];
  if (object === "" && /^(?:smoke|drink|drive)$/.test(verb))
    return [{ entity, predicate: "habit", value: thirdPerson(verb), holds: "many" }];

  const none = object.startsWith("no ");
  const value = withoutArticle(object.replace(/^(?:no|any) /, ""));
  if (!standsAlone(value, 4)) return [];
  const averse = /^(?:hate|dislike)$/.test(verb);
  const predicate =
    averse || /^(?:love|enjoy)$/.test(verb) ? "likes" : thirdPerson(verb === "need" ? "require" : verb);
  if (averse && negated) return [];
  return [{ entity, predicate, value, holds: "many", negated: negated || none || averse }];
};
