import { join } from "node:path";
import { decoded, type Fields, fieldsOf, listOf, stringOf } from "../../core/fields.ts";
import { type Headless, sumOf } from "../headless.ts";

// Codex has no switch for "no tools". They come from its features, from each MCP server, and from the model's entry
// in its catalogue. The user's config.toml is still read, since it names their provider and model.

const FEATURES_OFF = [
  ...["hooks", "plugins", "apps", "memories", "shell_snapshot", "unbounded_connection_retries"],
  ...["shell_tool", "unified_exec", "code_mode", "code_mode_only", "multi_agent", "multi_agent_v2"],
  ...["goals", "view_image", "image_generation", "sleep_tool", "tool_suggest", "browser_use", "computer_use"],
];

const SETTINGS = [
  ...FEATURES_OFF.map((feature) => `features.${feature}=false`),
  ...["web_search=disabled", "agents.enabled=false", "skills.include_instructions=false"],
  ...["tools.update_plan.enabled=false", "tools.experimental_request_user_input.enabled=false"],
  ...["approval_policy=never", "notify=[]", "project_doc_max_bytes=0"],
];

const NO_TOOLS = {
  ...{ tool_mode: undefined, multi_agent_version: undefined, apply_patch_tool_type: null },
  ...{ shell_type: "disabled", experimental_supported_tools: [], supports_search_tool: false },
};

const CATALOGUE = "models.json";

export const codexHeadless: Headless = {
  program: "codex",
  sign_in: "codex login",

  async call({ folder, system_file, query }) {
    // A plugin's servers go with the plugin, and have no entry that could be switched off.
    const servers = listOf(await query("mcp", "list", "--json", "-c", "features.plugins=false"));
    const models = listOf(fieldsOf(await query("debug", "models")).models);
    const settings = [
      ...SETTINGS,
      `mcp_servers={${servers.map(({ name }) => `${JSON.stringify(name)}={enabled=false}`).join(",")}}`,
      `model_catalog_json=${JSON.stringify(join(folder, CATALOGUE))}`,
      `model_instructions_file=${JSON.stringify(system_file)}`,
    ];
    return {
      args: [
        ...["exec", "--json", "--ephemeral", "--skip-git-repo-check", "--sandbox", "read-only"],
        ...settings.flatMap((setting) => ["-c", setting]),
        "-",
      ],
      files: { [CATALOGUE]: JSON.stringify({ models: models.map((model) => ({ ...model, ...NO_TOOLS })) }) },
    };
  },

  read({ stdout }) {
    const events = listOf(stdout.split("\n").map(decoded));
    const last = (type: string): Fields | undefined => events.findLast((event) => event.type === type);
    const message = listOf(events.map(({ item }) => item)).findLast(({ type }) => type === "agent_message");
    const completed = last("turn.completed");
    const { input_tokens, output_tokens } = fieldsOf(completed?.usage);
    return {
      text: completed && (stringOf(message?.text) ?? ""),
      error: stringOf(fieldsOf(last("turn.failed")?.error).message, last("error")?.message),
      tokens: sumOf(input_tokens, output_tokens),
    };
  },
};
