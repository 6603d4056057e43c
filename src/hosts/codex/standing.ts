import { digest } from "../../core/digest.ts";
import { type Fields, fieldsOf, listOf } from "../../core/fields.ts";
import type { Inspection, Standing } from "../host.ts";

const TRUST = "Open /hooks in Codex, and trust Hardwon's.";

/** Codex runs a hook only while config.toml holds the hash of that very entry, under its place in hooks.json. */
export function codexStanding({ files, read, isOurs, has_fired }: Inspection): Standing {
  const config = read(files.mcp);
  const { hooks, codex_hooks } = fieldsOf(config.features);
  if ((hooks ?? codex_hooks) === false)
    return {
      obstacle: {
        cause: "hooks are switched off",
        fix: `Set hooks = true under [features] in ${files.mcp}.`,
      },
    };

  const states = Object.entries(fieldsOf(fieldsOf(config.hooks).state));
  const ours = Object.entries(fieldsOf(read(files.hooks).hooks)).flatMap(([event, groups]) => {
    const event_name = event.replace(/(?<=.)(?=[A-Z])/g, "_").toLowerCase();
    return listOf(groups).flatMap((group, place) =>
      listOf(group.hooks).flatMap((hook, index) => {
        if (!isOurs(hook.command)) return [];
        const key = `${files.hooks}:${event_name}:${place}:${index}`;
        const hash = hashOf(event_name, group, hook);
        // It may spell the file's path another way, as through a link.
        const [, state] =
          states.find(([name]) => name === key) ??
          states.find(([, each]) => fieldsOf(each).trusted_hash === hash) ??
          [];
        return { hash, state: fieldsOf(state) };
      }),
    );
  });
  const some = (found: unknown[]): string =>
    found.length === ours.length ? "they are" : `${found.length} of ${ours.length} are`;

  const disabled = ours.filter(({ state }) => state.enabled === false);
  if (disabled.length > 0)
    return {
      obstacle: {
        cause: `${some(disabled)} switched off`,
        fix: "Open /hooks in Codex, and enable Hardwon's.",
      },
    };
  // Another version may hash them otherwise, so hooks that have run since their last change count as trusted.
  const untrusted = ours.filter(
    ({ state: { trusted_hash }, hash }) =>
      trusted_hash === undefined || (trusted_hash !== hash && !has_fired),
  );
  return untrusted.length === 0
    ? { trusted: true }
    : { trusted: false, obstacle: { cause: `${some(untrusted)} not trusted yet`, fix: TRUST } };
}

function hashOf(event_name: string, { matcher }: Fields, hook: Fields): string {
  return `sha256:${digest({ event_name, matcher, hooks: [{ async: false, ...hook }] })}`;
}
