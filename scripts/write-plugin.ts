// Writes the Claude Code plugin's manifest, hooks and command from what `init` uses.
import manifest from "../package.json" with { type: "json" };
import { REFLECT_COMMAND } from "../src/core/reflect-command.ts";
import { claudeCode } from "../src/hosts/claude-code/index.ts";
import { markdownCommands } from "../src/hosts/slash-command.ts";
import { writeGenerated } from "./write-generated.ts";

// Installing a plugin copies its whole folder. This one holds no code, and starts the `hardwon` that is on the PATH.
const { name, version, description, license } = manifest;
const mcpServers = { hardwon: { command: "hardwon", args: ["mcp"] } };
const { events, entry } = claudeCode.settings;
const hooks: Record<string, object[]> = {};
for (const each of events)
  hooks[each.event] = [...(hooks[each.event] ?? []), entry(each, "hardwon hook claude-code")];

writeJson("plugin/.claude-plugin/plugin.json", {
  name,
  version,
  description,
  license,
  author: { name: "The Hardwon authors" },
  mcpServers,
});
writeJson("plugin/hooks/hooks.json", { hooks });
writeGenerated(`plugin/commands/${REFLECT_COMMAND.name}.md`, markdownCommands.text(REFLECT_COMMAND));

function writeJson(path: string, value: object): void {
  writeGenerated(path, `${JSON.stringify(value, null, 2)}\n`);
}
