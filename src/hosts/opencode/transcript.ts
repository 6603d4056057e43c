import { type Fields, fieldsOf, isFields, listOf, stringOf, timeOf } from "../../core/fields.ts";
import type { Database, LogFormat, LogReader } from "../host.ts";
import { aborted } from "../reading/result.ts";
import { RunBuilder } from "../reading/run-builder.ts";
import { labelOf } from "../reading/whole-run.ts";
import { opencodeResult, typedAtRefusal, typedIn } from "./result.ts";

/** Parts that are neither a call nor anyone's words. */
const BOOKKEEPING =
  /^(?:text|reasoning|file|step-start|step-finish|snapshot|patch|agent|retry|compaction|subtask)$/;

const BY_HAND = /^[0-9A-Z]{26}$/;

/** Each row is one message, in the form in which `opencode export` would give a session that had no other. */
export const opencodeDatabase: Database = {
  name: /^opencode(?:-[\w.-]+)?\.db$/,
  query: `
    select json_object(
      'info', json_object(
        'id', session.id, 'projectID', session.project_id, 'parentID', session.parent_id,
        'directory', session.directory, 'time', json_object('created', session.time_created)
      ),
      'messages', json_array(json_object(
        'info', json_set(message.data, '$.id', message.id),
        'parts', json((
          select json_group_array(json_set(part.data, '$.id', part.id) order by part.id)
          from part where part.message_id = message.id
        ))
      ))
    )
    from (
      select message.id from session join message on message.session_id = session.id
      order by session.time_created, session.id, message.time_created, message.id limit -1
    ) ordered
    cross join message on message.id = ordered.id
    cross join session on session.id = message.session_id`,
};

/** What `opencode export` writes, and the stream of `opencode run --format json`, which has no prompt or folder. */
export const opencodeTranscript: LogFormat = {
  recognises: ({ info, messages, sessionID, part }) =>
    (isFields(info) && "projectID" in info && Array.isArray(messages)) ||
    (typeof sessionID === "string" && isFields(part)),
  is_divisible: true,
  open: (path) => new OpencodeReader(path),
};

class OpencodeReader implements LogReader {
  private readonly label: string;
  /** For each subagent's session, the one at the top. */
  private readonly roots = new Map<string, string>();
  private current: { id: string; run: RunBuilder } | undefined;

  constructor(path: string) {
    this.label = labelOf(path);
  }

  take({ info, messages, sessionID, part }: Fields): RunBuilder[] {
    const session = isFields(info) ? info : { id: sessionID };
    const id = stringOf(session.id, this.current?.id);
    if (id === undefined) return [];
    if (this.current?.id !== id) this.current = { id, run: this.begin(id, session) };
    const { run } = this.current;
    if (isFields(part)) takePart(run, part, undefined);
    for (const message of listOf(messages)) takeMessage(run, fieldsOf(message.info), listOf(message.parts));
    return [run];
  }

  private begin(id: string, { parentID, directory, time }: Fields): RunBuilder {
    const parent = stringOf(parentID);
    const root = parent && (this.roots.get(parent) ?? parent);
    if (root) this.roots.set(id, root);
    const run = new RunBuilder({
      source: "opencode",
      session_id: root ?? id,
      ...(root && { subagent: true, thread: id }),
      ...(!opencodeDatabase.name.test(this.label) && { label: this.label }),
      started_at: timeOf(fieldsOf(time).created),
    });
    run.worksIn(stringOf(directory));
    return run;
  }
}

function takeMessage(run: RunBuilder, { id, role, summary, time }: Fields, parts: Fields[]): void {
  const at = timeOf(fieldsOf(time).created);
  if (role === "user") run.say("user", typedIn(parts), { key: stringOf(id), at });
  // A compaction is written as a reply.
  else if (summary !== true) for (const part of parts) takePart(run, part, at);
}

function takePart(run: RunBuilder, part: Fields, since: string | undefined): void {
  const state = fieldsOf(part.state);
  const at = timeOf(fieldsOf(state.time ?? part.time).start) ?? since;
  if (part.type !== "tool") {
    run.say("assistant", typedIn([part]), { key: stringOf(part.id), at });
    if (!BOOKKEEPING.test(`${part.type}`)) run.unknownItem(part.type);
    return;
  }
  // The model is still writing the input of a call that is pending.
  if (state.status === "pending") return;
  const id = stringOf(part.callID, part.id);
  run.call(stringOf(part.tool) ?? "unknown", state.input, { id, at });
  const step = state.status !== "running" && run.awaiting(id);
  if (!step) return;
  const result = opencodeResult(step.tool, state);
  if (result) run.answer(step, result);
  // A command that the person ran with `!` has no exit code, and an id that no provider made.
  else if (BY_HAND.test(`${id}`)) run.answer(step, aborted(stringOf(state.output) ?? ""));
  else run.unknownResult(step, stringOf(state.output) ?? "");
  if (result?.aborted) run.say("user", typedAtRefusal(result.output), { id: `${id} refused`, at });
}
