import { z } from "zod";
import { lessonSchema } from "../../core/records/lesson.ts";
import { STANDINGS } from "../../core/records/precedent.ts";
import { count } from "../../core/wording.ts";
import { frame } from "../../screening/index.ts";
import { identifier, ownerFields, projectFields, wording } from "../fields.ts";
import { defineOperation } from "../operation.ts";
import { renderLessonLine } from "./render-lesson.ts";

const ownFields = { ...projectFields, user_id: ownerFields.user_id };

const precedentSchema = z.object({
  id: z.string(),
  key: z.string().describe("Its diagnostic's own code, else its family or wording"),
  ending: z.enum(["fixed", "open", "unexplained"]).describe("Open ones make a dead end"),
  standing: z.enum(STANDINGS),
  held: z.string().nullable().describe("What the security check or the harm check found"),
  text: z.string().describe("What an agent is shown"),
  call: z.string().describe("The call that failed"),
  error: z.string(),
  memory_id: z.string().describe("The step that failed"),
  deeds: z
    .array(
      z.discriminatedUnion("did", [
        z.object({ did: z.literal("edit"), file: z.string(), hunk: z.string() }),
        z.object({ did: z.literal("call"), call: z.string() }),
      ]),
    )
    .describe("What bore on the fix, in order. For an open one, what was tried"),
  detour: z.string().optional().describe("For an open one, the call that its session went on with"),
  proof: z
    .object({ call: z.string(), passed: z.boolean(), changed: z.boolean() })
    .optional()
    .describe("The call that then passed, or only got past this diagnostic"),
  must: z.array(z.string()).describe("The facts that it involves, as they were"),
  session_id: z.string(),
  user_id: z.string().nullable(),
  at: z.string(),
  shown: z.number().describe("The sessions that were shown it"),
  helped: z.number().describe("Those whose next try got past the diagnostic"),
  failed: z.number().describe("Those whose next try did not"),
});

const armSchema = z.object({ helped: z.number(), failed: z.number() });

export const precedentList = defineOperation({
  name: "precedent_list",
  summary:
    "List a project's failures and what ended each, the newest first, and whether agents are offered them.",
  role: "maintainer",
  input: z.strictObject({
    id: identifier.optional(),
    key: identifier.optional().describe("Only this diagnostic, such as errcheck or TS2345"),
    standing: z.enum(STANDINGS).optional().describe("The default is all but the unexplained"),
    ending: precedentSchema.shape.ending.optional(),
    query: wording.optional().describe("Only those whose text has all of these words"),
    offset: z.int().min(0).default(0),
    limit: z.number().int().min(1).max(1000).default(20),
    ...ownFields,
  }),
  output: z.object({
    enabled: z.boolean().describe("Whether this project offers precedents"),
    precedents: z.array(precedentSchema),
    total: z.number().describe("How many there are, on all pages"),
    outcomes: z
      .object({ shown: armSchema, held_out: armSchema })
      .describe("How the next try went with a precedent, and in the holdout that team policy keeps"),
  }),
  command: { words: "precedent list" },

  render({ enabled, precedents, outcomes: { shown, held_out } }) {
    const score = ({ helped, failed }: z.infer<typeof armSchema>): string =>
      `${helped} of ${helped + failed}`;
    const entries = precedents.map(({ id, key, at, standing, held, text, ...uses }) => {
      const used = uses.shown > 0 ? `, shown to ${count(uses.shown, "session")}, helped ${score(uses)}` : "";
      return frame(
        `${id}, ${at.slice(0, 10)}, ${standing}${used}`,
        held === null ? text : `${text}\nHeld: ${held}`,
      );
    });
    return [
      ...(entries.length > 0
        ? entries
        : ["There are no such precedents. `hardwon learn` finds them in past sessions."]),
      ...(shown.helped + shown.failed > 0
        ? [`The next try got past the error in ${score(shown)} sessions that were shown one.`]
        : []),
      ...(held_out.helped + held_out.failed > 0 ? [`In the holdout it did in ${score(held_out)}.`] : []),
      ...(enabled ? [] : ["This project offers none. `hardwon precedent enable` turns them on."]),
    ].join("\n");
  },
});

export const precedentWithdraw = defineOperation({
  name: "precedent_withdraw",
  summary:
    "Stop offering one precedent, or all that a project has so far. Other sessions' copies of its fix stop too.",
  role: "maintainer",
  input: z.strictObject({
    id: identifier.optional(),
    all: z.boolean().default(false).describe("Every precedent of the project, in place of an id"),
    off: z.boolean().default(false).describe("Offer them again"),
    ...ownFields,
  }),
  output: z.object({ changed: z.number(), withdrawn: z.boolean() }),
  command: { words: "precedent withdraw", positional: ["id"] },

  render: ({ changed, withdrawn }) =>
    `${withdrawn ? "Withdrew" : "Restored"} ${count(changed, "precedent")}.`,
});

export const precedentEnable = defineOperation({
  name: "precedent_enable",
  summary:
    "Turn precedents on or off for a project. Until then they are on under solo policy, and off under team.",
  role: "maintainer",
  input: z.strictObject({ off: z.boolean().default(false).describe("Turn them off"), ...projectFields }),
  output: z.object({ enabled: z.boolean() }),
  command: { words: "precedent enable" },

  render: ({ enabled }) => `Precedents are ${enabled ? "on" : "off"} for this project.`,
});

export const precedentPropose = defineOperation({
  name: "precedent_propose",
  summary:
    "Make a precedent a lesson, which waits for approval. This is how one that is held can reach an agent.",
  role: "maintainer",
  input: z.strictObject({ id: identifier, title: wording.optional(), ...ownFields }),
  output: lessonSchema,
  command: { words: "precedent propose", positional: ["id"] },

  render: (lesson) => `${renderLessonLine(lesson)}\n${lesson.next_step}`,
});
