import { nearest } from "../core/nearest.ts";
import { FIXED_KEYS, familyOf, isDetectable, KEY_FAMILIES } from "./keys.ts";

/** What people call the keys, where that is more than a slip of the finger. */
const OTHER_NAMES = new Map(
  Object.entries({
    os: ["platform", "system", "operating_system"],
    arch: ["architecture", "cpu"],
    lang: ["language", "languages"],
    "git.branch": ["branch"],
    project: ["repo", "repository"],
    package_manager: ["pm", "pkg_manager", "installer"],
    module_type: ["module", "modules", "module_system"],
    test_runner: ["test_framework", "runner", "tests"],
    renderer: ["rendering", "render"],
    dep: ["dependency", "dependencies", "package", "packages", "pkg", "lib", "library"],
    tool: ["bin", "binary", "command", "program"],
    file: ["path"],
  }).flatMap(([key, names]) => names.map((name) => [name, key] as const)),
);

const RUNTIMES = ["node", "python", "go", "rust", "java", "ruby", "bun", "deno"];

/** The detected key that `key` most likely stands for. A word like no other is taken for a dependency. */
export function nearestKey(key: string): string {
  if (isDetectable(key)) return key;
  const fixed = OTHER_NAMES.get(key) ?? nearest(key, FIXED_KEYS);
  if (fixed && isDetectable(fixed)) return fixed;

  const name = key.replace(/[._-]version$/, "");
  if (RUNTIMES.includes(name)) return `runtime.${name}`;
  const head = familyOf(name);
  const family = OTHER_NAMES.get(head) ?? nearest(head, KEY_FAMILIES);
  const member = name.slice(head.length + 1) || "<name>";
  if (family && isDetectable(`${family}.${member}`)) return `${family}.${member}`;
  return /\.(?:json|toml|ya?ml|txt|lock|md|cfg|ini|sh|xml|mod)$|^\.|file$/.test(name)
    ? `file.${name}`
    : `dep.${name}`;
}
