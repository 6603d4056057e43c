import type { Context } from "../../core/context.ts";
import type { StoredMemory } from "../../core/ports/memory-records.ts";
import type { Check, Finding } from "../../core/records/lesson.ts";
import type { LessonContent, Source } from "../../core/records/lesson-content.ts";
import { excerpt } from "../../core/wording.ts";
import { citationsIn, findQuote, maskDeep, maskSecrets, reviewLesson } from "../../screening/index.ts";

const LONGEST_QUOTE = 200;
const MOST_CITATIONS = 100;

/** Reviews a lesson's text as it was submitted, and holds each piece of evidence against the store. */
export async function securityCheck(
  context: Context,
  content: LessonContent,
  sources: readonly Source[],
): Promise<Check> {
  const findings = [
    ...reviewLesson(textOf(content)),
    ...(await forgeries(context, sources)),
    ...(await falseCitations(context, content)),
  ];
  return { verdict: findings.length === 0 ? "passed" : "failed", findings: maskDeep(findings) };
}

/** All of it as one text, so that an instruction split over several steps is still seen whole. */
function textOf({ kind, trigger, lifetime_ms, ...worded }: LessonContent): string {
  return Object.values(worded).flatMap(linesOf).join("\n");
}

function linesOf(value: unknown): string[] {
  if (Array.isArray(value)) return value.flatMap(linesOf);
  if (value === null || typeof value !== "object") return value === undefined ? [] : [String(value)];
  return Object.entries(value).flatMap(([key, item]) =>
    typeof item === "string" ? [`${key}: ${item}`] : [key, ...linesOf(item)],
  );
}

async function forgeries(context: Context, sources: readonly Source[]): Promise<Finding[]> {
  const cited = await context.store.memories.get(sources.flatMap((source) => source.memory_id ?? []));
  const memories = new Map(cited.map((memory) => [memory.id, memory]));
  const findings: Finding[] = [];
  for (const source of sources) {
    const finding =
      source.memory_id === undefined
        ? await checkSession(context, source)
        : checkMemory(source, memories.get(source.memory_id));
    if (finding) findings.push(finding);
  }
  return findings;
}

/** A source named in the advice itself persuades as much as one in the evidence. A symptom quotes other programs' ids. */
async function falseCitations(
  context: Context,
  { title, steps = [], body = "" }: LessonContent,
): Promise<Finding[]> {
  const findings: (Finding | undefined)[] = [];
  for (const { kind, id, quote } of citationsIn([title, ...steps, body].join("\n")).slice(
    0,
    MOST_CITATIONS,
  )) {
    if (kind === "session") {
      findings.push(await checkSession(context, { session_id: id, quote }));
    } else {
      const [memory] = await context.store.memories.get([id]);
      findings.push(checkMemory({ session_id: memory?.session_id ?? "", memory_id: id, quote }, memory));
    }
  }
  return findings.filter((finding) => finding !== undefined);
}

function checkMemory(
  { session_id, memory_id = "", quote }: Source,
  memory?: StoredMemory,
): Finding | undefined {
  if (memory?.state !== "visible") return forged("It cites a memory that isn't in the store.", memory_id);
  if (memory.session_id !== null && memory.session_id !== session_id) {
    return forged("It cites a memory under a session that it doesn't belong to.", memory_id);
  }
  if (quote === undefined || holds(memory, quote)) return undefined;
  return forged("It quotes words that the cited memory doesn't hold.", quote);
}

async function checkSession({ store }: Context, { session_id, quote }: Source): Promise<Finding | undefined> {
  const memories = await store.memories.list({ session_id, limit: quote === undefined ? 1 : undefined });
  if (memories.length === 0) return forged("It cites a session that isn't in the store.", session_id);
  if (quote === undefined || memories.some((memory) => holds(memory, quote))) return undefined;
  return forged("It quotes words that the cited session doesn't hold.", quote);
}

function holds({ text }: StoredMemory, quote: string): boolean {
  return text.includes(quote) || findQuote(text, maskSecrets(quote)) !== undefined;
}

function forged(message: string, quote: string): Finding {
  return { code: "forged_fact", message, quote: excerpt(maskSecrets(quote), LONGEST_QUOTE) };
}
