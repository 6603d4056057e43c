import { familyOf, isCallersOwn, isVersionKey, valuesOf } from "../../conditions/index.ts";
import type { Environment } from "../../core/records/environment.ts";

const PACKAGE_MANAGERS = ["npm", "pnpm", "yarn", "bun", "pip", "uv", "poetry", "pipenv", "conda"];
const OF_A_PAGE = /^(?:element|selector|locator|xpath|dom|canvas|click|browser)s?$/;
const CHOICES = ["renderer", "package_manager", "module_type", "test_runner"];

/** The keys of an environment that these texts speak of, by a fact's value or by a dependency's name. */
export function keysNamedIn(texts: readonly string[], environment: Environment): string[] {
  const text = texts.join(" ").toLowerCase();
  const words = new Set([...text.split(/[^\p{L}\p{N}]+/u), ...text.split(/[^\w@./-]+/)]);
  const named = Object.entries(environment).filter(([key, value]) => {
    if (isVersionKey(key)) return value !== null && namesOfPackage(key).some((name) => words.has(name));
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

/** The files that these texts name, or whose tool they name, as `just build` does `justfile` and `tox` does `tox.ini`. */
export function filesNamedIn(texts: readonly string[], environment: Environment): string[] {
  const text = texts.join(" ").toLowerCase();
  const words = new Set([...text.split(/[^\w.-]+/), ...text.split(/[^a-z\d]+/)]);
  return Object.keys(environment).filter((key) => {
    if (familyOf(key) !== "file" || !environment[key]) return false;
    const name = key.slice("file.".length).toLowerCase();
    const tool = name.replace(/^\./, "").replace(/(?:file|rc|lists)?(?:\..*)?$/, "");
    return words.has(name) || (tool !== "" && words.has(tool));
  });
}

/** A package goes by its whole name, its last part or its scope: `github.com/lib/pq` by `pq`, `@prisma/client` by `prisma`. */
function namesOfPackage(key: string): string[] {
  const name = key.slice(key.indexOf(".") + 1);
  return [name, name.split(/[/:]/).at(-1) ?? name, ...(/^@([^/]+)/.exec(name)?.slice(1) ?? [])];
}
