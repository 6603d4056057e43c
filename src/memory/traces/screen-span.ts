import { cleanText } from "../../core/clean-text.ts";
import type { Span, SpanCall } from "../../core/records/span.ts";
import { maskSecrets } from "../../screening/index.ts";
import { screenEvent } from "../runs/screen-run.ts";

/** The span masked and cut to size as a run's events are, since it is stored or sent before it is part of one. */
export function screenSpan(span: Span): Span {
  const { project, session_id, user_id, prompt, reply, ran, asked, told } = span;
  return {
    ...span,
    project: project && maskSecrets(cleanText(project)),
    session_id: session_id && cleanText(session_id),
    user_id: user_id && cleanText(user_id),
    prompt: prompt && screenWords(prompt),
    reply: reply && screenWords(reply),
    ran: ran && screenCall(ran),
    asked: asked?.map(screenCall),
    told: told?.map(screenCall),
  };
}

function screenWords(text: string): string {
  return screenEvent({ type: "message", role: "user", key: "", text }).text;
}

function screenCall<Call extends SpanCall & { output?: string }>(call: Call): Call {
  const { input, output = "" } = call;
  const screened = screenEvent({ type: "step", key: "", ok: true, tool: call.tool, input, output });
  return { ...call, tool: screened.tool, input: screened.input, ...(output && { output: screened.output }) };
}
