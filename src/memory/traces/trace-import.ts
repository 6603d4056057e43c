import type { Span } from "../../core/records/span.ts";
import type { Recording } from "../runs/record-run.ts";
import type { SpanBatch, TraceRecording } from "./record-spans.ts";

const SPANS_AT_ONCE = 100;
const ENDS_AT_ONCE = 1000;

/** Passes the spans of some files on in batches. A trace may go on in the next file, so it ends only with the last. */
export class TraceImport {
  private readonly send: (batch: Pick<SpanBatch, "spans" | "ended">) => Promise<TraceRecording[]>;
  private readonly traces = new Set<string>();
  private readonly sessions = new Map<string, Recording>();

  constructor(send: TraceImport["send"]) {
    this.send = send;
  }

  async take(spans: readonly Span[]): Promise<void> {
    for (const { trace_id } of spans) this.traces.add(trace_id);
    for (let from = 0; from < spans.length; from += SPANS_AT_ONCE)
      this.count(await this.send({ spans: spans.slice(from, from + SPANS_AT_ONCE) }));
  }

  /** All that was recorded, as one recording for each session. */
  async end(): Promise<Recording[]> {
    const ids = [...this.traces];
    for (let from = 0; from < ids.length; from += ENDS_AT_ONCE)
      this.count(await this.send({ spans: [], ended: ids.slice(from, from + ENDS_AT_ONCE) }));
    return [...this.sessions.values()];
  }

  private count(recordings: readonly TraceRecording[]): void {
    for (const { session_id, ...recording } of recordings) {
      const before = this.sessions.get(session_id);
      this.sessions.set(session_id, {
        id: before?.id ?? recording.id,
        change: before && before.change !== "none" ? before.change : recording.change,
        tool_calls: recording.tool_calls + (before?.tool_calls ?? 0),
        failed_calls: recording.failed_calls + (before?.failed_calls ?? 0),
      });
    }
  }
}
