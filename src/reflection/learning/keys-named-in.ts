import { valuesOf } from "../../conditions/facts.ts";
import { isVersionKey } from "../../conditions/keys.ts";
import { isCallersOwn } from "../../conditions/shared-traits.ts";
import type { Environment } from "../../core/records/environment.ts";

const PACKAGE_MANAGERS = ["npm", "pnpm", "yarn", "bun", "pip", "uv", "poetry", "pipenv", "conda"];
const OF_A_PAGE = /^(?:element|selector|locator|xpath|dom|canvas|click|browser)s?$/;
const CHOICES = ["renderer", "package_manager", "module_type", "test_runner"];

/** The keys of an environment that these texts speak of, by a fact's value or by a dependency's name. */
export function keysNamedIn(texts: readonly string[], environment: Environment): string[] {
  const text = texts.join(" ").toLowerCase();
  const words = new Set([...text.split(/[^\p{L}\p{N}]+/u), ...text.split(/[^\w@./-]+/)]);
  const named = Object.entries(environment).filter(([key, value]) => {
    if (isVersionKey(key)) return value !== null && words.has(key.slice(key.indexOf(".") + 1));
    const isSaid = (item: unknown): boolean =>
      typeof item === "string" && /\p{L}{2}/u.test(item) && words.has(item.toLowerCase());
    return (CHOICES.includes(key) || isCallersOwn(key)) && valuesOf(value).some(isSaid);
  });
  return [
    ...([...words].some((word) => OF_A_PAGE.test(word)) ? ["renderer"] : []),
    ...(PACKAGE_MANAGERS.some((name) => words.has(name)) ? ["package_manager"] : []),
    ...named.map(([key]) => key),
  ];
}
