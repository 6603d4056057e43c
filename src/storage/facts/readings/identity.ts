import { asAttribute, nameOf, thingOf } from "../english/noun-phrase.ts";
import { OCCUPATIONS } from "../lexicon/nouns.ts";
import { isAttribute } from "./attribute.ts";
import type { Rule } from "./reading.ts";
import { categoryOf } from "./usage.ts";

/** The value first and the attribute after it: "Dana is the tech lead", "pnpm is our package manager". */
export const identity: Rule = ({ verb, subject, object, speaker, thing }) => {
  const onCall = /^on[- ]call/.test(object);
  if (verb !== "be" && verb !== "become") return undefined;
  if (!onCall && !/^(?:the|our|my|\S+'s) /.test(object)) return undefined;

  const post = thingOf(object.replace(/^on call/, "on-call"), speaker);
  const named = thing.agent || !subject.includes(" ") || categoryOf(subject) !== undefined;
  if (!post || !named || thing.words.length === 0 || isAttribute(thing)) return undefined;
  if (!onCall && !isAttribute(post) && !OCCUPATIONS.has(post.head)) return undefined;
  if (/^my (?:favou?rite|go-to)$/.test(object)) return [];
  const { scope: qualifier, timing } = post;
  return [{ ...asAttribute(post), value: nameOf(thing), holds: "one", qualifier, ...(timing && { timing }) }];
};
