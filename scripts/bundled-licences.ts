import { mkdirSync, readdirSync, readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import type { Rolldown } from "tsdown";

const PACKAGE = /^(.*\/node_modules\/((?:@[^/]+\/)?[^/]+))\//;
const FOLDER = "dist/licences";

/** Copies the licence of each library that a build bundles into `dist/licences`, as those licences require. */
export function bundledLicences(): Rolldown.Plugin {
  return {
    name: "bundled-licences",
    writeBundle(_options, bundle) {
      const modules = Object.values(bundle).flatMap((file) => (file.type === "chunk" ? file.moduleIds : []));
      const matches = modules.map((id) => PACKAGE.exec(id.replaceAll("\\", "/")) ?? []);
      mkdirSync(FOLDER, { recursive: true });
      for (const [folder, name] of new Map(matches.map(([, folder, name]) => [folder, name]))) {
        if (!folder || !name) continue;
        const texts = readdirSync(folder)
          .filter((file) => /^(?:licen[cs]e|notice)/i.test(file))
          .map((file) => readFileSync(join(folder, file), "utf8"));
        if (texts.length === 0) this.error(`${name} is bundled, and has no licence file to ship with it.`);
        writeFileSync(join(FOLDER, `${name.replace("/", "-")}.txt`), texts.join("\n"));
      }
    },
  };
}
