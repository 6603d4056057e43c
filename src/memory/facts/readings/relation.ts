import { nameOf, participle, RELATION_VERBS, thirdPerson, VAGUE, VERBS } from "../../../text/index.ts";
import { type Rule, standsAlone, withoutArticle } from "./reading.ts";
import { categoryOf } from "./usage.ts";

const DIRECTED = /^(through|via|with|by|in|on|to|from) ((?:the \w+ )?(?:\p{Lu}.*|#\S+|\S+[-_./]\S+))$/u;
/** Its group is the quality that the word denies. */
const OPPOSITE =
  /^(?:non-?|un(?!der|i)|i[mn](?=valid|compatible|secure|accessible|consistent|visible|eligible|possible))(\S{4,})$/;
const ADDING_UP = /^(?:use|support|integrate|connect|share|allow|require|test|love|like|review)$/;

/**
 * What adds up: "supports XML", "likes jazz", "is thread-safe". These facts never displace each other.
 * They are kept so that a later "no longer supports XML" finds what it denies.
 */
export const relation: Rule = ({ verb, object, thing, passive, timing, negated }) => {
  if (timing === "past" || VAGUE.has(thing.head)) return [];
  const entity = nameOf(thing);
  const [, link, target = ""] = DIRECTED.exec(object) ?? [];
  if (
    link &&
    (passive ? !ADDING_UP.test(verb) : /^(?:go|point)$/.test(verb) && thing.head !== "") &&
    standsAlone(target, 3)
  ) {
    const predicate = `${passive ? participle(verb) : thirdPerson(verb)} ${link}`;
    return [
      {
        entity,
        predicate,
        value: withoutArticle(target),
        holds: passive && !/^\S+[./]\S+$/.test(target) ? "some" : "one",
      },
    ];
  }
  if (verb === "be" || passive || (verb === "run" && object === "" && thing.head !== "")) {
    const quality = passive ? `${participle(verb)} ${object}`.trim() : object || "running";
    const lasting = thing.head !== "" || /^(?:an? |allergic )/.test(quality);
    if (!lasting || !standsAlone(quality, 6)) return [];
    const denied = quality === "offline" ? "online" : OPPOSITE.exec(quality)?.[1];
    return [
      {
        entity,
        predicate: "is",
        value: denied ?? quality,
        holds: "many",
        negated: negated !== Boolean(denied),
      },
    ];
  }

  const [, stopped] = /^(?:(?:quit|stop) |give up )(.+)$/.exec(`${verb} ${object}`) ?? [];
  if (stopped && /^(?:coffee|tea|alcohol|meat|sugar|dairy)$/.test(stopped)) {
    const predicate = /^(?:coffee|tea|alcohol)$/.test(stopped) ? "drinks" : "eats";
    return [{ entity, predicate, value: stopped, holds: "many", negated: true }];
  }
  const [, supported, by] = /^support for (.+?)(?: (?:in|from|to) (?:the )?(.+))?$/.exec(object) ?? [];
  if (supported && /^(?:drop|remove|add)$/.test(verb)) {
    return [
      {
        entity: by ?? entity,
        predicate: "supports",
        value: supported,
        holds: "many",
        negated: verb !== "add",
      },
    ];
  }
  if (VERBS.has(verb) && !RELATION_VERBS.has(verb) && thing.head === "") return [];
  if (object === "" && /^(?:smoke|drink|drive|retry|restart|rotate|expire)$/.test(verb))
    return [{ entity, predicate: "habit", value: thirdPerson(verb), holds: "many" }];

  const none = object.startsWith("no ");
  const value = withoutArticle(object.replace(/^(?:no|any) /, ""));
  if (!standsAlone(value, 4)) return [];
  const averse = /^(?:hate|dislike)$/.test(verb);
  const predicate =
    averse || /^(?:love|enjoy)$/.test(verb) ? "likes" : thirdPerson(verb === "need" ? "require" : verb);
  if (averse && negated) return [];
  const kind = predicate === "likes" ? categoryOf(value) : undefined;
  if (kind)
    return [{ entity, predicate: `preferred ${kind}`, value, holds: "some", negated: negated || averse }];
  return [{ entity, predicate, value, holds: "many", negated: negated || none || averse }];
};
