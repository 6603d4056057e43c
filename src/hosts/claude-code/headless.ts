import { decoded, fieldsOf, stringOf } from "../../core/fields.ts";
import { type Headless, sumOf } from "../headless.ts";

export const claudeHeadless: Headless = {
  program: "claude",
  sign_in: "claude auth login",

  call: async ({ system_file }) => ({
    args: [
      ...["--print", "--output-format", "json", "--no-session-persistence"],
      // Safe mode leaves out hooks, plugins and CLAUDE.md. Unlike `--bare`, it keeps a subscription's sign-in.
      ...["--safe-mode", "--tools=", "--strict-mcp-config", "--disable-slash-commands"],
      ...["--system-prompt-file", system_file],
    ],
    // A run that a session's hook has started is no part of that session.
    env: { CLAUDECODE: undefined, CLAUDE_CODE_MAX_RETRIES: "2" },
  }),

  read({ stdout }) {
    // With `verbose` in the user's settings, it prints all of the session's messages as a list.
    const { result, is_error, usage, modelUsage } = fieldsOf([decoded(stdout)].flat().at(-1));
    const used = fieldsOf(usage);
    const models = Object.entries(fieldsOf(modelUsage));
    const written = ([, each]: [string, unknown]): number => sumOf(fieldsOf(each).outputTokens);
    return {
      [is_error ? "error" : "text"]: typeof result === "string" ? result : undefined,
      tokens: sumOf(
        ...[used.input_tokens, used.cache_creation_input_tokens, used.cache_read_input_tokens],
        used.output_tokens,
      ),
      model: stringOf(models.sort((a, b) => written(b) - written(a))[0]?.[0]),
    };
  },
};
