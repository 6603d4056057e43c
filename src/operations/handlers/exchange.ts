import { acceptPreconditions, keysOf } from "../../conditions/index.ts";
import { actingFor } from "../../core/actor.ts";
import type { Context } from "../../core/context.ts";
import { digest } from "../../core/digest.ts";
import { HardwonError, isBadInput } from "../../core/errors.ts";
import { parseInput } from "../../core/parse-input.ts";
import type { Arrival, PortableLesson } from "../../core/records/lesson.ts";
import type { Owner } from "../../core/records/owner.ts";
import { count } from "../../core/wording.ts";
import {
  approvedLessons,
  isServing,
  lessonImporter,
  type Offer,
  RELEASED,
  reportOutcome,
  stillHolds,
} from "../../gate/index.ts";
import { embedPending, retainWrite, type Write, writeKey } from "../../memory/index.ts";
import { maskDeep, maskSecrets, reviewText } from "../../screening/index.ts";
import type { Handler } from "../catalogue.ts";
import { itemSchema, offerSchema } from "../contracts/exchange.ts";
import { locate } from "../locate.ts";
import { isVerified, outcomeOf, standingAfter } from "./advice.ts";
import { readUtterances } from "./writing.ts";

export const jobReport: Handler<"job_report"> = async (context, { session_id, outcome, note }) => {
  const verified = isVerified(context);
  const exposures = await context.store.exposures.list({ session_id });
  if (exposures.length === 0) return { verified, lessons: [] };

  const followed = exposures
    .filter((exposure) => exposure.outcome === null || exposure.followed)
    .map(({ lesson_id }) => lesson_id);
  const credits = await reportOutcome(context, {
    session_id,
    outcome: outcomeOf(outcome),
    verified,
    followed,
    note,
  });
  const lessons = credits.map((credit) => {
    const seen = followed.includes(credit.lesson.id) ? ("shown" as const) : ("ignored" as const);
    const use = credit.arm === "shown" ? seen : ("held_out" as const);
    return { ...standingAfter(context, credit), title: credit.lesson.title, use };
  });
  return { verified, lessons };
};

type Checked = PortableLesson & { version?: number; project_id?: string | null };

export const lessonCheck: Handler<"lesson_check"> = async (context, input) => {
  const place = await locate(context, input, "read");
  const lessons = input.lessons?.map(given) ?? (await released(context, place.project?.id ?? null));
  const environment = await place.environment(lessons.flatMap(({ preconditions }) => keysOf(preconditions)));
  return {
    lessons: lessons.map((lesson) => {
      const { id, version, title, project_id } = lesson;
      return { id, version, title, ...stillHolds(lesson, environment, project_id === null) };
    }),
  };
};

async function released(context: Context, project_id: string | null): Promise<Checked[]> {
  const lessons = await context.store.lessons.list({ project_id, status: RELEASED });
  return lessons.filter((lesson) => isServing(context, lesson));
}

function given(item: unknown, index: number): Checked {
  const { id = `item ${index + 1}`, preconditions, ...content } = readOffer(item);
  return { ...content, id, preconditions: preconditions && acceptPreconditions(preconditions).preconditions };
}

export const lessonExport: Handler<"lesson_export"> = async (context, input) => {
  const { project } = await locate(context, input, "read");
  const { unreviewed, ...release } = await approvedLessons(context, project?.id ?? null);
  if (unreviewed.length > 0) {
    context.warn({
      code: "not_approved",
      message: `Left out ${count(unreviewed.length, "lesson")} that no maintainer has reviewed. To include one, run hardwon confirm on it: ${unreviewed.join(", ")}.`,
    });
  }
  return release;
};

export const lessonImport: Handler<"lesson_import"> = async (
  context,
  { lessons, dry_run, cwd, project: name },
) => {
  const { project } = await locate(context, { project: maskDeep(name), cwd }, dry_run ? "read" : "write");
  if (!project) {
    throw new HardwonError(
      "invalid_input",
      "project: required, since imported lessons are limited to one.",
      "Name the project, or give its folder as cwd.",
    );
  }
  const importOne = await lessonImporter(context, project, { dry_run });
  const results = await importEach(lessons, (item) => importOne(readOffer(item)));
  return { dry_run, project: project.name, results };
};

export const memoryImport: Handler<"memory_import"> = async (
  context,
  { memories, source, dry_run, ...place },
) => {
  const { owner } = await locate(context, place, dry_run ? "read" : "write");
  const results = await importEach(memories, async (item) =>
    importMemory(context, await readWrite(context, item, owner, source), dry_run),
  );
  return { dry_run, results };
};

async function readWrite(context: Context, item: unknown, owner: Owner, source: string): Promise<Write> {
  const { id, user_id, agent_id, session_id, ...said } = parseInput(itemSchema, item, "memory");
  const utterances = await readUtterances(context, said);
  const identity = [source, id ?? utterances[0]?.observed?.iso, said.text, agent_id, session_id];
  return {
    utterances,
    owner: {
      ...owner,
      user_id: actingFor(context.actor, user_id).user ?? null,
      agent_id: agent_id ?? null,
      session_id: session_id ?? null,
    },
    source,
    facts: [],
    infer: true,
    once: { key: digest(identity), content: said.text },
  };
}

async function importMemory(context: Context, write: Write, dry_run: boolean): Promise<Arrival> {
  const findings = write.utterances.flatMap(({ text }) => reviewText(text));
  if (findings.length > 0)
    return { outcome: "rejected", reason: findings.map(({ message }) => message).join(" ") };
  const key = await writeKey(context, write);
  const earlier = key && (await context.store.extractions.keyedWrite(key.key_digest));
  if (earlier) return { outcome: "known", id: earlier.memory_ids[0] };
  if (dry_run) return { outcome: "added" };

  // The other tool's model worded them: they count as a model's, and need no second pass by ours.
  const asModel: Context = { ...context, actor: { ...context.actor, role: "agent" }, model: undefined };
  const { memories, facts } = await retainWrite(asModel, write);
  await embedPending(context, [...memories, ...facts]);
  return { outcome: "added", id: memories[0]?.id };
}

/** Imports each item in turn. Bad input is that item's outcome, and any other failure ends the call. */
async function importEach<Item>(
  items: readonly Item[],
  importOne: (item: Item) => Promise<Arrival>,
): Promise<Arrival[]> {
  const results: Arrival[] = [];
  for (const item of items) {
    try {
      results.push(await importOne(item));
    } catch (error) {
      if (!isBadInput(error)) throw error;
      results.push({ outcome: "invalid", reason: maskSecrets(error.message) });
    }
  }
  return results;
}

/** Throws `invalid_input`, naming each field that is wrong. */
function readOffer(item: unknown): Offer {
  return parseInput(offerSchema, item, "lesson");
}
