import { detectEnvironment } from "../../../adapters/environment/detect-environment.ts";
import { ownWords } from "../../../adapters/transcripts/own-words.ts";
import { MINUTE } from "../../../core/clock.ts";
import type { Guidance } from "../../../core/records/delivery.ts";
import type { RunEvent } from "../../../core/records/run.ts";
import type { Question } from "../../../evolution/guidance/guide.ts";
import { readStep } from "../../../experience/briefing/read-step.ts";
import type { Answer, Happening } from "../hosts/host.ts";
import { ask } from "./ask.ts";
import { keep, messageEvent, stepEvent } from "./capture.ts";
import type { Faults } from "./faults.ts";
import { aboutCall, aboutContext, aboutPrompt, aboutResult } from "./questions.ts";
import type { Session } from "./session.ts";
import { SessionLog } from "./session-log.ts";
import { catchUp, LOSSES, pastFaults, settleTurn } from "./settle.ts";

/** Gemini CLI announces a compression whenever it considers one, so not each can be answered with a briefing. */
const BETWEEN_UNSURE_COMPACTIONS = 20 * MINUTE;

/** What Hardwon's own tools say is no evidence. */
const OWN_TOOL = /^mcp[_:].*hardwon/i;

export interface Channels {
  /** This event's answer can add to the agent's context. */
  can_advise: boolean;
  advises_before_call: boolean;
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
  const news: string[] = [];
  const settle = async (work: typeof settleTurn): Promise<void> => {
    const settled = await faults.attempt(() => work(session));
    news.push(...(settled?.news ?? []));
    faults.add(...(settled?.faults ?? []));
  };

  if (happening.type === "context_start" && thread === undefined) {
    await faults.attempt(() => faults.add(...pastFaults(session)));
    await settle(catchUp);
  }
  if (
    happening.type === "compaction" &&
    !(happening.unsure && log.happenedWithin("compaction", BETWEEN_UNSURE_COMPACTIONS))
  )
    log.add({ type: "compaction" });

  const briefs =
    happening.type === "context_start" ||
    (channels.can_advise && happening.type !== "before_call" && log.awaitsBriefing());
  const events = eventsIn(session, happening);
  const answers = await faults.attempt(() =>
    ask(session, [
      ...questionsAbout(session, happening, channels),
      ...(briefs ? [aboutContext(session)] : []),
    ]),
  );
  const guidance = (answers ?? []).filter((each) => isWorthKeeping(each, events));
  if (briefs) log.add({ type: answers ? "briefed" : "compaction" });
  for (const { occasion, items } of guidance) {
    if (items.length > 0) log.add({ type: "shown", occasion, ids: items.map(({ id }) => id) });
  }

  const kept = await faults.attempt(async () => {
    const hasNews = events.some((event) => (event.type === "step" ? !event.ok : event.role === "user"));
    keep(session, {
      events,
      guidance,
      environment: hasNews ? (await detectEnvironment(session.cwd)).environment : {},
    });
    return true;
  });
  if (!kept) new SessionLog(LOSSES).add({ type: "loss" });
  if (happening.type === "turn_end") await settle(settleTurn);

  const text = guidance
    .map((each) => each.text)
    .filter(Boolean)
    .join("\n\n");
  return { [guidance[0]?.occasion === "denial" ? "denial" : "context"]: text, notice: news.join("\n") };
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

function questionsAbout(
  session: Session,
  happening: Happening,
  { can_advise, advises_before_call }: Channels,
): Question[] {
  if (happening.type === "before_call")
    return aboutCall(session, happening.call, { can_deny: true, can_advise });
  if (!can_advise) return [];
  if (happening.type === "prompt") return aboutPrompt(session, ownWords(happening.text));
  if (happening.type !== "after_call") return [];
  const { call, result } = happening;
  const late =
    advises_before_call || result.aborted ? [] : aboutCall(session, call, { can_deny: false, can_advise });
  return [...late, ...aboutResult(session, { ...call, ...result })];
}

/** An error that no lesson answers is a problem to record only if a lesson could: a failing test is not. */
function isWorthKeeping({ text, offers }: Guidance, [event]: readonly RunEvent[]): boolean {
  return text !== "" || offers.length > 0 || (event?.type === "step" && readStep(event).error !== undefined);
}
