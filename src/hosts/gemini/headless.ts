import { basename, join } from "node:path";
import { decoded, fieldsOf, isFields, stringOf } from "../../core/fields.ts";
import { type Headless, sumOf } from "../headless.ts";

/** A folder's settings override the user's, and leave an administrator's in force. */
const SETTINGS = {
  tools: { core: [], discoveryCommand: "" },
  hooksConfig: { enabled: false },
  skills: { enabled: false },
  experimental: { enableAgents: false, autoMemory: false },
  context: { includeDirectoryTree: false },
  general: { maxAttempts: 3 },
};

export const geminiHeadless: Headless = {
  program: "gemini",
  sign_in: "gemini",

  call: async ({ folder, system_file, home }) => ({
    args: [
      ...["--output-format", "json", "--skip-trust", "--extensions", "none"],
      // An empty list would allow every server, so it names one that nobody has.
      ...["--allowed-mcp-server-names", basename(folder)],
    ],
    // Only a trusted folder's settings count, and they are loaded before the flag is read.
    env: { GEMINI_CLI_TRUST_WORKSPACE: "true", GEMINI_SYSTEM_MD: system_file },
    files: { ".gemini/settings.json": JSON.stringify(SETTINGS) },
    // It always keeps a transcript, under the name of the folder.
    leftovers: ["tmp", "history"].map((kept) => join(home, kept, basename(folder))),
  }),

  read({ stdout, stderr }) {
    // A failure's JSON comes on stderr, after its log.
    const failure = stderr.slice(stderr.lastIndexOf("\n{") + 1, stderr.lastIndexOf("}") + 1);
    const { response, error, stats } = [stdout, failure].map(decoded).find(isFields) ?? {};
    const models = Object.entries(fieldsOf(fieldsOf(stats).models));
    return {
      text: !error && typeof response === "string" ? response : undefined,
      error: stringOf(fieldsOf(error).message),
      tokens: sumOf(...models.map(([, used]) => fieldsOf(fieldsOf(used).tokens).total)),
      model: models.find(([, used]) => "main" in fieldsOf(fieldsOf(used).roles))?.[0],
    };
  },
};
