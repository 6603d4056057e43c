import {
  ATTRIBUTES,
  asAttribute,
  nameOf,
  quantityIn,
  STATES,
  thingOf,
  VAGUE,
  withoutTrailing,
} from "../../../text/index.ts";
import type { Reading } from "./reading.ts";

const SETTING = /^(?:export |key )?([\p{L}_][\p{L}\p{N}_.' -]{0,60}?) ?(=|: |->|→) ?([^=\s].*)$/iu;

/** `api.port = 8080`, `LOG_LEVEL=debug`, "Owner: Dana". */
export function readSetting(sentence: string, speaker: string | undefined): Reading | undefined {
  const [, key, sign, rest] = SETTING.exec(sentence) ?? [];
  if (
    key === undefined ||
    rest === undefined ||
    (/^(?:const|let|var|set|self\.|this\.)/i.test(key) && /^\w+[ .]/.test(key))
  )
    return undefined;
  const thing = thingOf(key, speaker);
  if (!thing || thing.head === "" || key.length < 3) return undefined;

  const identifier = /^\S+[._]\S+$/.test(key) && !/\.(?:[a-z]{1,2}|tsx|json|toml|ya?ml)$/.test(key);
  const wanted =
    ATTRIBUTES.has(thing.head) ||
    /^(?:max|min|default)/i.test(key) ||
    (sign === "=" ? identifier || !VAGUE.has(thing.head) : identifier);
  if (!wanted) return undefined;

  const { text, scope, changed } = withoutTrailing(rest);
  const value = text.replace(/^'(.*)'$/, "$1");
  const quantity = quantityIn(value);
  const simple =
    !value.includes(" ") ||
    (quantity?.before === "" && quantity.after === "") ||
    /^\p{Lu}\S*(?: \p{Lu}\S*){0,2}(?: [\d.]*)?$/u.test(value);
  if (!simple || /[(){}[\];]|,$/.test(value)) return undefined;

  const common = {
    holds: "one",
    qualifier: scope ?? thing.scope,
    timing: changed ? "changed" : undefined,
  } as const;
  if (STATES.get(value.toLowerCase()) === "enabled")
    return { ...common, entity: nameOf(thing), predicate: "enabled", value };
  return { ...common, ...asAttribute(thing), value };
}
