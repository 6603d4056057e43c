import { type Fields, fieldsOf, listOf, stringOf, textOf } from "../../core/fields.ts";
import { type InstalledEvent, QUICK, SLOW } from "../host.ts";
import { framedAdvice, typedIn } from "./result.ts";

/** MCP tools have no common prefix, so this lists those that teach nothing: the ones that look, and Hardwon's own. */
const matcher = "^(?!(?:read|grep|glob|list|lsp|skill|task|question|todo\\w+|web\\w+|hardwon_\\w+)$)";

export const PLUGIN_EVENTS: InstalledEvent[] = [
  { event: "SessionStart", timeout: SLOW },
  { event: "SubagentStart", timeout: QUICK },
  { event: "UserPromptSubmit", timeout: QUICK },
  { event: "PreToolUse", matcher, timeout: QUICK },
  { event: "PostToolUse", matcher, timeout: QUICK },
  { event: "PostCompact", timeout: QUICK },
  { event: "Stop", timeout: SLOW },
];

/** Runs Hardwon's hook on a payload, and returns the JSON that it printed. It never throws. */
export type RunHook = (payload: Fields, timeout: number) => Promise<Fields>;

/** As much as is used of what OpenCode gives a plugin. */
export interface PluginInput {
  directory: string;
  client: {
    session: { get(request: { path: { id: string } }): Promise<{ data?: { parentID?: string } }> };
    tui: { showToast(request: { body: { message: string; variant: "info" } }): Promise<unknown> };
  };
}

interface Call {
  tool: string;
  sessionID: string;
  callID: string;
}

/**
 * The plugin that OpenCode runs. It hands each event to Hardwon's hook and puts the answer where the model reads it:
 * advice beside a prompt or after a result, and a denial in place of the result.
 */
export function opencodePlugin({ directory, client }: PluginInput, runHook: RunHook) {
  const parents = new Map<string, string | undefined>();
  const briefed = new Set<string>();
  const lastWords = new Map<string, Fields>();
  /**
   * A plugin hears of a tool's error only afterwards, so its advice is added to each later request. It is kept by the
   * id of the message's part, since some models give every call the same id.
   */
  const adviceOnErrors = new Map<unknown, Promise<string | undefined>>();
  let announced: Promise<unknown> = Promise.resolve();

  /** A subagent has a session of its own. Its work belongs to the session that started it. */
  async function rootOf(id: string): Promise<string> {
    if (!parents.has(id)) {
      const [lookup] = await Promise.allSettled([client.session.get({ path: { id } })]);
      parents.set(id, lookup.status === "fulfilled" ? lookup.value.data?.parentID : undefined);
    }
    const parent = parents.get(id);
    return parent === undefined ? id : rootOf(parent);
  }

  async function send(event: string, session: string, fields: Fields = {}) {
    const { matcher = "", timeout = QUICK } = PLUGIN_EVENTS.find((each) => each.event === event) ?? {};
    if (!new RegExp(matcher).test(`${fields.tool_name}`)) return {};
    const root = await rootOf(session);
    const place = { session_id: root, agent_id: root === session ? undefined : session, cwd: directory };
    const reply = await runHook({ hook_event_name: event, ...place, ...fields }, timeout);
    const message = stringOf(reply.systemMessage);
    // A headless run has nowhere to show it.
    if (message) await Promise.allSettled([client.tui.showToast({ body: { message, variant: "info" } })]);
    const { additionalContext, permissionDecisionReason } = fieldsOf(reply.hookSpecificOutput);
    return { advice: stringOf(additionalContext), denial: stringOf(permissionDecisionReason) };
  }

  /** OpenCode doesn't wait for those who listen to its events. What they send stays in order, and is awaited at exit. */
  function inTurn<T>(work: () => Promise<T>): Promise<T> {
    const done = announced.then(work);
    announced = done;
    return done;
  }

  async function adviceAfter({ tool, sessionID, callID }: Call, input: unknown, state: Fields) {
    const call = { tool_name: tool, tool_input: input, tool_use_id: callID };
    return (await send("PostToolUse", sessionID, { ...call, tool_response: state })).advice;
  }

  async function endTurn(session: string): Promise<void> {
    const said = lastWords.get(session);
    lastWords.delete(session);
    if ((await rootOf(session)) === session) await send("Stop", session, said);
  }

  return {
    async "chat.message"({ sessionID }: { sessionID: string }, output: { message: Fields; parts: Fields[] }) {
      const { message, parts } = output;
      const isSubagent = (await rootOf(sessionID)) !== sessionID;
      const isNew = !briefed.has(sessionID);
      briefed.add(sessionID);
      const answers = [
        isNew ? await send(isSubagent ? "SubagentStart" : "SessionStart", sessionID) : {},
        await send("UserPromptSubmit", sessionID, { prompt: typedIn(parts), message_id: message.id }),
      ];
      const advice = answers.flatMap(({ advice }) => advice ?? []).join("\n\n");
      // Parts are kept in the order of their ids.
      const last = parts.at(-1);
      if (!advice || !last) return;
      const place = { id: `${last.id}h`, sessionID, messageID: message.id };
      parts.push({ ...place, type: "text", synthetic: true, text: framedAdvice(advice).trim() });
    },

    async "tool.execute.before"({ tool, sessionID, callID }: Call, { args }: { args: unknown }) {
      const call = { tool_name: tool, tool_input: args, tool_use_id: callID };
      const { denial } = await send("PreToolUse", sessionID, call);
      if (denial) throw new Error(denial);
    },

    /** An MCP tool's result has `content` where OpenCode's own tools have `output`. */
    async "tool.execute.after"(call: Call & { args: unknown }, given: Fields | undefined) {
      const result = fieldsOf(given);
      // This one will be announced as an error.
      if (result.isError === true) return;
      const output = stringOf(result.output) ?? textOf(result.content);
      const metadata = { exit: fieldsOf(result.metadata).exit };
      const advice = await adviceAfter(call, call.args, { status: "completed", output, metadata });
      if (!advice) return;
      if (Array.isArray(result.content)) result.content.push({ type: "text", text: framedAdvice(advice) });
      else result.output = output + framedAdvice(advice);
    },

    async "experimental.text.complete"(part: { sessionID: string; partID: string }, { text }: Fields) {
      lastWords.set(part.sessionID, { last_assistant_message: text, message_id: part.partID });
    },

    async "experimental.chat.messages.transform"(_input: unknown, { messages }: Fields) {
      for (const part of listOf(messages).flatMap(({ parts }) => listOf(parts))) {
        const state = fieldsOf(part.state);
        const advice = state.status === "error" && (await adviceOnErrors.get(part.id));
        if (advice) part.state = { ...state, error: state.error + framedAdvice(advice) };
      }
    },

    async event({ event: { type, properties } }: { event: Fields }) {
      const { sessionID, part } = fieldsOf(properties);
      const session = String(sessionID);
      if (type === "session.idle") await inTurn(() => endTurn(session));
      if (type === "session.compacted") {
        // What the model wrote last is the summary.
        lastWords.delete(session);
        await inTurn(() => send("PostCompact", session));
      }
      const { id, state } = fieldsOf(part);
      const { status, input, error, metadata } = fieldsOf(state);
      if (type === "message.part.updated" && status === "error" && !adviceOnErrors.has(id)) {
        const ending = { status, error, metadata: { interrupted: fieldsOf(metadata).interrupted } };
        adviceOnErrors.set(
          id,
          inTurn(() => adviceAfter(part as Call, input, ending)),
        );
      }
    },

    dispose: () => announced,
  };
}
