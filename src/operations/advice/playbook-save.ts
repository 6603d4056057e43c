import { z } from "zod";
import type { Context } from "../../core/context.ts";
import { HardwonError } from "../../core/errors.ts";
import { type Lesson, lessonSchema } from "../../core/records/lesson.ts";
import { submit, writeBack } from "../../gate/index.ts";
import { maskDeep } from "../../screening/index.ts";
import { identifier, ownerFields, placeFields, wording } from "../fields.ts";
import { lessonFields, projectOf, referenceTo } from "../gate/lesson-fields.ts";
import { renderLesson } from "../gate/render-lesson.ts";
import { defineOperation } from "../operation.ts";
import {
  isVerified,
  outcomeOf,
  renderStanding,
  reportedOutcome,
  type Standing,
  standingAfter,
  standingSchema,
} from "./reported-outcome.ts";

const CONTENT = ["title", "symptom", "steps", "preconditions"] as const;

const input = z.strictObject({
  title: lessonFields.title.optional(),
  symptom: lessonFields.symptom.optional(),
  root_cause: lessonFields.root_cause.optional(),
  steps: lessonFields.steps.optional(),
  preconditions: lessonFields.preconditions.optional(),
  evidence: lessonFields.evidence.optional(),
  id: identifier.optional().describe("The playbook to revise or report on"),
  outcome: reportedOutcome.optional(),
  followed: z.boolean().optional().describe("With outcome. Default true"),
  note: wording.max(2000).optional(),
  ...ownerFields,
  ...placeFields,
});

type Input = z.output<typeof input>;

export const playbookSave = defineOperation({
  name: "playbook_save",
  summary:
    "Save a fix that worked (title, symptom, steps, preconditions) for a maintainer to review. Or pass id and outcome to report how a recalled playbook went.",
  role: "agent",
  input,
  output: lessonSchema.partial().extend({ ...standingSchema.shape, should_demote: z.boolean().optional() }),
  command: { words: "playbook save" },
  masksItself: true,
  handle: (context, given) =>
    given.outcome === undefined ? save(context, given) : report(context, given, given.outcome),
  render: (output) => (output.checks ? renderLesson(output as Lesson) : renderStanding(output)),
});

async function save(context: Context, given: Input): Promise<Lesson> {
  const { id, title, symptom, root_cause, steps, preconditions, evidence, project } = given;
  const missing = CONTENT.filter((field) => given[field] === undefined);
  if (id === undefined ? missing.length > 0 : missing.length === CONTENT.length && !evidence && !root_cause) {
    refuse(missing.map((field) => `${field}: required`).join("; "));
  }
  return submit(context, {
    content: { kind: "playbook", title, symptom, root_cause, steps, preconditions },
    evidence,
    edits: id === undefined ? undefined : await referenceTo(context, { id, project }),
    projectId: projectOf(context, given),
  });
}

async function report(
  context: Context,
  given: Input,
  outcome: NonNullable<Input["outcome"]>,
): Promise<Standing> {
  const { id, project, session_id, environment, note, followed = true } = maskDeep(given);
  const stray = [...CONTENT, "root_cause", "evidence"].filter(
    (field) => given[field as keyof Input] !== undefined,
  );
  if (id === undefined) refuse("id: required with outcome");
  if (stray.length > 0) refuse(`${stray.join(", ")}: not allowed with outcome`);
  const reported = {
    session_id,
    environment,
    note,
    followed,
    outcome: outcomeOf(outcome),
    verified: isVerified(context),
  };
  return standingAfter(
    context,
    await writeBack(context, await referenceTo(context, { id, project }), reported),
  );
}

function refuse(problem: string): never {
  throw new HardwonError(
    "invalid_input",
    `Invalid input for playbook_save: ${problem}.`,
    "To save, pass title, symptom, steps and preconditions { must, must_not, typical_env }. To report, pass id and outcome.",
  );
}
