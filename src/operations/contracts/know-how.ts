import { z } from "zod";
import { JOBS } from "../../core/records/excerpt.ts";
import { count } from "../../core/wording.ts";
import { frame } from "../../screening/index.ts";
import { identifier, ownerFields } from "../fields.ts";
import { defineOperation } from "../operation.ts";

const { project, cwd, user_id } = ownerFields;

const knowHowSchema = z.object({
  id: z.string().describe("The same for every way of running one task in one folder"),
  job: z.enum(JOBS),
  command: z.string(),
  folder: z.string().describe("From the project's top, and empty for the top itself"),
  sessions: z.array(z.string()).describe("The recent sessions in which it worked"),
  last_worked: z.string(),
  status: z
    .enum(["offered", "documented", "withdrawn"])
    .describe(
      "One that the project's CLAUDE.md, AGENTS.md or GEMINI.md gives is documented, and not briefed",
    ),
});

export const knowHowList = defineOperation({
  name: "know_how_list",
  summary: "List the commands that keep building, testing and checking a project.",
  role: "reader",
  input: z.strictObject({ project, cwd, user_id }),
  output: z.object({ commands: z.array(knowHowSchema) }),
  command: { words: "know-how list" },

  render({ commands }) {
    if (commands.length === 0) return "No command has worked in two sessions of this project yet.";
    const lines = commands.map(({ id, job, command, folder, sessions, status }) => {
      const where = folder === "" ? "" : ` in ${folder}/`;
      return `${id}  ${job}: \`${command}\`${where} (${count(sessions.length, "session")}, ${status})`;
    });
    return frame("unreviewed commands from earlier sessions", lines.join("\n"));
  },
});

export const knowHowWithdraw = defineOperation({
  name: "know_how_withdraw",
  summary: "Keep a command out of a project's briefings, however often it works.",
  role: "maintainer",
  input: z.strictObject({
    id: identifier,
    off: z.boolean().default(false).describe("Offer it again"),
    project,
    cwd,
    user_id,
  }),
  output: z.object({ id: z.string(), withdrawn: z.boolean() }),
  command: { words: "know-how withdraw", positional: ["id"] },

  render: ({ id, withdrawn }) => (withdrawn ? `Withdrew ${id}.` : `${id} is offered again.`),
});
