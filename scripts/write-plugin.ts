// Writes the Claude Code plugin's manifest and hooks from the list that `init` uses.
import manifest from "../package.json" with { type: "json" };
import { claudeCode } from "../src/hosts/claude-code/index.ts";
import { writeGenerated } from "./write-generated.ts";

// A plugin is a copy of the repository with nothing built, so it starts the `hardwon` that is on the PATH.
const { name, version, description, license } = manifest;
const mcpServers = { hardwon: { command: "hardwon", args: ["mcp"] } };
const { events, entry } = claudeCode.settings;
const hooks = events.map((each) => [each.event, [entry(each, "hardwon hook claude-code")]]);

writeJson(".claude-plugin/plugin.json", {
  name,
  version,
  description,
  license,
  author: { name: "The Hardwon authors" },
  mcpServers,
});
writeJson("hooks/hooks.json", { hooks: Object.fromEntries(hooks) });

function writeJson(path: string, value: object): void {
  writeGenerated(path, `${JSON.stringify(value, null, 2)}\n`);
}
