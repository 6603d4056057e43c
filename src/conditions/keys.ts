/** The keys that detection supplies under a fixed name. */
export const FIXED_KEYS = [
  "project",
  "os",
  "arch",
  "shell",
  "ci",
  "git.branch",
  "lang",
  "package_manager",
  "module_type",
  "test_runner",
  "renderer",
] as const;

/** The keys for which detection knows every value. A condition on another value could never hold. */
export const CLOSED_KEYS: ReadonlyMap<string, readonly string[]> = new Map([
  ["renderer", ["dom", "canvas", "webgl"]],
  ["module_type", ["esm", "commonjs"]],
  ["os", ["linux", "macos", "windows", "freebsd", "openbsd", "netbsd", "sunos", "aix", "android"]],
]);

/** The families of keys that detection supplies, such as `dep.react`. */
export const KEY_FAMILIES = ["runtime", "dep", "tool", "file"] as const;

/** The project's other names. A condition on `project` holds for any of them, so a rename breaks no lesson. */
export const PROJECT_ALIASES = "project.aliases";

/** The one spelling of a key: in lower case, but for the path of a `file.` key. */
export function canonicalKey(key: string): string {
  const trimmed = key.trim();
  const lower = trimmed.toLowerCase();
  if (!lower.startsWith("file.")) return lower;
  return `file.${trimmed.slice("file.".length).replaceAll("\\", "/").replace(/^\.\//, "")}`;
}

/** `dep` for `dep.react`. A key with no dot is a family of its own. */
export function familyOf(key: string): string {
  const dot = key.indexOf(".");
  return dot < 0 ? key : key.slice(0, dot);
}

export const JAVA = "runtime.java";

export function isVersionKey(key: string): boolean {
  return key.startsWith("dep.") || key.startsWith("runtime.");
}

export function isOpenEnded(key: string): boolean {
  return KEY_FAMILIES.some((family) => key.startsWith(`${family}.`));
}

export function isDetectable(key: string): boolean {
  return isOpenEnded(key) || FIXED_KEYS.some((fixed) => fixed === key);
}

/** The fact that a project's CLAUDE.md, AGENTS.md or GEMINI.md gives a command. */
export function documentedKey(command: string): string {
  return canonicalKey(`documented.${command}`);
}
