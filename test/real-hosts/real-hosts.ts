import type { Move } from "./mock-model.ts";

interface Place {
  /** The mock model's address. */
  url: string;
  project: string;
}

/** How to run one real coding agent against the mock model, and how its model spells each kind of call. */
interface RealHost {
  program: string;
  env(place: Place): Record<string, string>;
  /** Its settings before Hardwon is connected, by their path in the home folder. */
  files(place: Place): Record<string, string>;
  /** The arguments for one headless session. */
  session(prompt: string): string[];
  /** So many tokens make it compact its context within a turn. Left out where no count was found that does. */
  fullContext?: number;
  shell(command: string): Move;
  /** The moves that end in replacing one line of a file. */
  edit(path: string, before: string, after: string): Move[];
  /** The moves by which a subagent is given a task, makes one call and reports. */
  delegate(task: string, call: Move): Move[];
  /** The moves that end in a call of one of Hardwon's MCP tools. */
  mcp(tool: string, input: object): Move[];
}

const REPORT = "I have looked.";

const json = (value: object): string => `${JSON.stringify(value, null, 2)}\n`;
const switchedOn = (...names: string[]) => Object.fromEntries(names.map((name) => [name, "1"]));

const claudeCode: RealHost = {
  program: "claude",
  env: ({ url }) => ({
    ANTHROPIC_BASE_URL: url,
    ANTHROPIC_API_KEY: "dummy",
    ...switchedOn("CLAUDE_CODE_DISABLE_NONESSENTIAL_TRAFFIC", "DISABLE_TELEMETRY"),
    ...switchedOn("DISABLE_ERROR_REPORTING", "DISABLE_AUTOUPDATER"),
  }),
  files: () => ({
    ".claude/settings.json": json({
      permissions: { defaultMode: "default", allow: ["Bash", "Read", "Write", "Edit", "mcp__hardwon"] },
    }),
  }),
  session: (prompt) => ["-p", prompt, "--output-format", "stream-json", "--verbose"],
  fullContext: 5_000_000,
  shell: (command) => ({ tool: "Bash", input: { command } }),
  edit: (file_path, old_string, new_string) => [
    { tool: "Read", input: { file_path } },
    { tool: "Edit", input: { file_path, old_string, new_string } },
  ],
  delegate: (prompt, call) => [
    { tool: "Agent", input: { description: "Look into it", prompt, run_in_background: false } },
    ...[call, REPORT],
  ],
  mcp: (tool, input) => [
    { tool: "ToolSearch", input: { query: `select:mcp__hardwon__${tool}` } },
    { tool: `mcp__hardwon__${tool}`, input },
  ],
};

/** Codex's default models reach every tool through a script. */
const script = (tool: string, input: unknown): Move => ({
  tool: "exec",
  input: `// @exec: {"yield_time_ms": 120000}\ntext(await tools.${tool}(${JSON.stringify(input)}))`,
});

const codex: RealHost = {
  program: "codex",
  env: () => ({ MOCK_API_KEY: "dummy" }),
  files: ({ url, project }) => ({
    ".codex/config.toml": `model_provider = "mock"
check_for_update_on_startup = false

[model_providers.mock]
name = "Mock"
base_url = "${url}/v1"
wire_api = "responses"
env_key = "MOCK_API_KEY"

[analytics]
enabled = false

[feedback]
enabled = false

[projects.${JSON.stringify(project)}]
trust_level = "trusted"
`,
  }),
  session: (prompt) => ["exec", "--sandbox", "workspace-write", prompt],
  fullContext: 5_000_000,
  shell: (cmd) => script("exec_command", { cmd, yield_time_ms: 30_000 }),
  edit: (path, before, after) => [
    script(
      "apply_patch",
      `*** Begin Patch\n*** Update File: ${path}\n@@\n-${before}\n+${after}\n*** End Patch`,
    ),
  ],
  delegate: (message, call) => [
    {
      ...{ tool: "spawn_agent", namespace: "collaboration", alongside: [call, REPORT] },
      input: { task_name: "look", message, fork_turns: "none" },
    },
    { tool: "wait_agent", namespace: "collaboration", input: { timeout_ms: 120_000 } },
  ],
  mcp: (tool, input) => [script(`mcp__hardwon__${tool}`, input)],
};

const gemini: RealHost = {
  program: "gemini",
  env: ({ url }) => ({
    GOOGLE_GEMINI_BASE_URL: url,
    GEMINI_API_KEY: "dummy",
    GEMINI_CLI_NO_RELAUNCH: "true",
  }),
  files: ({ project }) => ({
    ".gemini/settings.json": json({
      security: { auth: { selectedType: "gemini-api-key" } },
      general: { enableAutoUpdate: false, enableAutoUpdateNotification: false },
      privacy: { usageStatisticsEnabled: false },
      telemetry: { enabled: false },
    }),
    ".gemini/trustedFolders.json": json({ [project]: "TRUST_FOLDER" }),
  }),
  session: (prompt) => ["-m", "gemini-2.5-pro", "--approval-mode", "yolo", "-p", prompt],
  shell: (command) => ({ tool: "run_shell_command", input: { command } }),
  edit: (file_path, old_string, new_string) => [
    { tool: "replace", input: { file_path, old_string, new_string, instruction: "Mend it" } },
  ],
  delegate: (prompt, call) => [
    { tool: "invoke_agent", input: { agent_name: "generalist", prompt } },
    ...[call, { tool: "complete_task", input: { result: { response: REPORT } } }],
  ],
  mcp: (tool, input) => [{ tool: `mcp_hardwon_${tool}`, input }],
};

const opencode: RealHost = {
  program: "opencode",
  env: () => ({
    ...switchedOn(
      ...["AUTOUPDATE", "MODELS_FETCH", "DEFAULT_PLUGINS", "LSP_DOWNLOAD", "SHARE"].map(
        (feature) => `OPENCODE_DISABLE_${feature}`,
      ),
    ),
    // It installs its plugins' types with npm as it starts, and would retry for a minute.
    npm_config_offline: "true",
  }),
  files: ({ url }) => ({
    ".config/opencode/opencode.json": json({
      $schema: "https://opencode.ai/config.json",
      model: "mock/mock",
      provider: {
        mock: {
          npm: "@ai-sdk/anthropic",
          options: { baseURL: `${url}/v1`, apiKey: "dummy" },
          models: { mock: { limit: { context: 200_000, output: 8000 } } },
        },
      },
    }),
  }),
  // It puts an argument that holds a space in quotes.
  session: (prompt) => ["run", "--title", "Story", ...prompt.split(" ")],
  fullContext: 5_000_000,
  shell: (command) => ({ tool: "bash", input: { command, description: "Run it" } }),
  edit: (filePath, oldString, newString) => [{ tool: "edit", input: { filePath, oldString, newString } }],
  delegate: (prompt, call) => [
    { tool: "task", input: { description: "Look into it", prompt, subagent_type: "general" } },
    ...[call, REPORT],
  ],
  mcp: (tool, input) => [{ tool: `hardwon_${tool}`, input }],
};

export const REAL_HOSTS = { "claude-code": claudeCode, codex, gemini, opencode };

export type RealHostName = keyof typeof REAL_HOSTS;
