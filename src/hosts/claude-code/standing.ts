import { join } from "node:path";
import { fieldsOf } from "../../core/fields.ts";
import type { Inspection, Standing } from "../host.ts";

/** A project's settings override the user's, and its local ones override both. */
export function claudeStanding({ files, project, read }: Inspection): Standing {
  const ofProject = ["settings.json", "settings.local.json"].map((name) => join(project, ".claude", name));
  const paths = [...new Set([files.hooks, ...ofProject])];
  const plugins = (among: string[]): string | undefined => {
    const enabled = Object.assign({}, ...among.map((path) => fieldsOf(read(path).enabledPlugins)));
    return Object.keys(enabled).find((name) => name.startsWith("hardwon@") && enabled[name] === true);
  };
  const plugin = plugins(paths);
  const switched = paths.findLast((path) => read(path).disableAllHooks !== undefined);
  return {
    plugin:
      plugin === undefined
        ? undefined
        : { name: plugin, is_everywhere: plugins([files.hooks]) !== undefined },
    ...(switched !== undefined &&
      read(switched).disableAllHooks === true && {
        obstacle: { cause: "all hooks are switched off", fix: `Remove disableAllHooks from ${switched}.` },
      }),
  };
}
