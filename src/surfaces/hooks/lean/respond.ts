import { closeSync, openSync, readSync } from "node:fs";
import { relative, resolve, sep } from "node:path";
import { detectEnvironment } from "../../../adapters/environment/detect-environment.ts";
import { findRepository } from "../../../adapters/environment/repository.ts";
import { realPath, statOf } from "../../../adapters/files/paths.ts";
import { editedFiles, type Listener, type Moment, notesOn, textOf } from "../../../advice/index.ts";
import { BRIEFING_TOKENS } from "../../../core/records/delivery.ts";
import type { RunEvent } from "../../../core/records/run.ts";
import { count } from "../../../core/wording.ts";
import type { Answer, Happening } from "../../../hosts/host.ts";
import { ownWords } from "../../../hosts/reading/own-words.ts";
import { Backlog, newsOf } from "../backlog.ts";
import { ask } from "./ask.ts";
import { keep, messageEvent, stepEvent } from "./capture.ts";
import { type Faults, removeOldLogs, type Session, SessionLog } from "./session.ts";
import { catchUp, handOver, reviveWorker } from "./wake-worker.ts";

/** What Hardwon's own tools say is no evidence. */
const OWN_TOOL = /^mcp[_:].*hardwon/i;

export interface Channels {
  /** This event's answer can add to the agent's context. */
  can_advise: boolean;
  advises_before_call: boolean;
  compaction_mark?: string | undefined;
}

/** A hook's whole work. Each part may fail without stopping the others, and `faults` gathers why. */
export async function respond(
  session: Session,
  happening: Happening,
  channels: Channels,
  faults: Faults,
): Promise<Answer> {
  const { log, thread } = session;
  if ("call" in happening && OWN_TOOL.test(happening.call.tool)) return {};
  const backlog = new Backlog(session.destination);
  const isStart = happening.type === "context_start" && thread === undefined;
  const isEarly = isStart && (await faults.attempt(() => catchUp(session))) === false;
  if (isStart) await faults.attempt(() => faults.add(...pastFaults(backlog)));
  if (isStart) await faults.attempt(removeOldLogs);
  const failure = await faults.attempt(() => backlog.hasFailure() && backlog.failure());
  if (failure) faults.add(failure);
  if (happening.type === "compaction" || (await faults.attempt(() => showsCompaction(session, channels))))
    log.add({ type: "compaction" });

  const briefs =
    happening.type === "context_start" ||
    (channels.can_advise &&
      happening.type !== "before_call" &&
      (log.awaitsBriefing() || (log.wasBriefedEarly() && backlog.chores.count() === 0)));
  const events = eventsIn(session, happening);
  const answers = await faults.attempt(async () => {
    const moment = momentOf(happening, channels.can_advise, briefs);
    return moment ? ask(session, moment, listenerOf(session, moment, channels, briefs)) : [];
  });
  const guidance = answers ?? [];
  if (briefs) log.add({ type: answers ? "briefed" : "compaction" });
  if (isEarly) log.add({ type: "briefed_early" });
  for (const { occasion, items } of guidance) {
    if (items.length > 0) log.add({ type: "shown", occasion, ids: items.map(({ id }) => id) });
  }

  await faults.attempt(() => {
    const moment = momentOf(happening, true, false);
    for (const note of moment ? notesOn(moment, session.at) : []) log.add({ type: "noted", note });
  });

  const kept = await faults.attempt(async () => {
    const hasNews = events.some((event) => (event.type === "step" ? !event.ok : event.role === "user"));
    keep(session, {
      events,
      guidance,
      environment: hasNews ? (await detectEnvironment(session.cwd)).environment : {},
    });
    return true;
  });
  if (!kept) {
    faults.noteLoss();
    new SessionLog(LOSSES).add({ type: "loss" });
  }
  await faults.attempt(() => (happening.type === "turn_end" ? handOver : reviveWorker)(session));

  // The user is there to read it when a turn begins or ends.
  const isHeard = isStart || happening.type === "prompt" || happening.type === "turn_end";
  const news = (isHeard && (await faults.attempt(() => newsOf(backlog.takeNews())))) || [];
  const text = textOf(guidance);
  return { [guidance[0]?.occasion === "denial" ? "denial" : "context"]: text, notice: news.join("\n") };
}

/** Whether the host's transcript has gained the mark of a compaction since a hook last looked. */
function showsCompaction({ transcript, log }: Session, { compaction_mark, can_advise }: Channels): boolean {
  if (compaction_mark === undefined || transcript === undefined || !can_advise) return false;
  const [from, size] = [log.transcriptRead(), Number(statOf(transcript)?.size ?? 0)];
  if (size === from) return false;
  log.add({ type: "transcript_read", size });
  if (from === undefined || size < from) return false;
  const [file, gained] = [openSync(transcript, "r"), Buffer.alloc(size - from)];
  try {
    readSync(file, gained, 0, gained.length, from);
    return gained.includes(compaction_mark);
  } finally {
    closeSync(file);
  }
}

function eventsIn(session: Session, happening: Happening): RunEvent[] {
  switch (happening.type) {
    case "prompt":
      return messageEvent(session, "user", ownWords(happening.text));
    case "reply":
    case "turn_end":
      return messageEvent(session, "assistant", happening.text);
    case "after_call":
      return [stepEvent(session, happening.id, { ...happening.call, ...happening.result })];
    default:
      return [];
  }
}

/** Undefined where the agent can be told nothing. A call can be denied even then. */
function momentOf(happening: Happening, can_advise: boolean, briefs: boolean): Moment | undefined {
  if (happening.type === "before_call") return { moment: "before_call", ...happening.call };
  if (can_advise && happening.type === "prompt")
    return { moment: "prompt", prompt: ownWords(happening.text) };
  if (can_advise && happening.type === "after_call" && !happening.result.aborted)
    return {
      moment: "after_call",
      ...happening.call,
      output: happening.result.output,
      ok: happening.result.ok,
    };
  return briefs ? { moment: "start" } : undefined;
}

function listenerOf({ log, cwd }: Session, moment: Moment, channels: Channels, unbriefed: boolean): Listener {
  const isBefore = moment.moment === "before_call";
  const cautions_late = !(isBefore ? channels.can_advise : channels.advises_before_call);
  const givesNotes = "tool" in moment && isBefore !== cautions_late;
  return {
    ...{ told: log.told(), earlier: log.relevant(), unbriefed, cautions_late },
    notes: "tool" in moment ? log.notes() : [],
    briefing_tokens: budget(),
    files: givesNotes ? fromTop(editedFiles(moment), cwd) : [],
  };
}

/** Where captures that could not even be queued are counted, until a session has told the user. */
const LOSSES = "losses";

/** What went wrong in earlier sessions and has not healed by itself. */
function pastFaults(backlog: Backlog): string[] {
  const losses = new SessionLog(LOSSES);
  const [lost, refused] = [losses.count("loss"), backlog.countRefused()];
  if (lost > 0) losses.clear();
  return [
    ...(lost > 0
      ? [
          `${count(lost, "earlier event")} could not be written anywhere, and ${lost === 1 ? "is" : "are"} lost.`,
        ]
      : []),
    ...(refused > 0
      ? [`${count(refused, "earlier write")} failed. \`hardwon flush --retry\` tries again.`]
      : []),
  ];
}

/** Hosts cut what a hook says at about 2,500 tokens. */
const LARGEST_BUDGET = 2400;

function budget(): number {
  const chosen = Math.floor(Number(process.env.HARDWON_BRIEFING_TOKENS));
  return chosen > 0 ? Math.min(chosen, LARGEST_BUDGET) : BRIEFING_TOKENS;
}

/** As recorded changes spell them: from the repository's top. */
function fromTop(files: readonly string[], cwd: string): string[] {
  if (files.length === 0) return [];
  const top = findRepository(realPath(cwd))?.top;
  const paths = new Set(files.map((file) => realPath(resolve(cwd, file))));
  return [...paths].map((path) => (top && path.startsWith(top + sep) ? relative(top, path) : path));
}
