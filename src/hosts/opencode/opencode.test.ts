import { join } from "node:path";
import { describe, expect, test } from "vitest";
import { opencodeDatabase } from "../../../test/hosts/opencode-database.ts";
import { temporaryFolder } from "../../../test/support/temporary-folder.ts";
import { readTranscripts } from "../../adapters/transcripts/read-transcripts.ts";
import { opencodePlugin } from "./plugin.ts";

describe("history", () => {
  const time = { created: 1_741_082_400_000 };
  const bash = (id, state) => ({
    id,
    type: "tool",
    tool: "bash",
    callID: id,
    state: { input: { command: id }, ...state },
  });
  const session = (id, parentID, ...parts) => ({
    info: { id, parentID, projectID: "p", directory: "/srv/shop", time },
    messages: [{ info: { id: `msg_${id}`, role: "assistant", time }, parts }],
  });

  async function read(name, content) {
    const [runs, skipped] = [[], []];
    for await (const reading of readTranscripts([join(temporaryFolder({ [name]: content }))])) {
      if ("run" in reading) runs.push(reading.run);
      else skipped.push(reading.skipped.reason);
    }
    return { runs, skipped };
  }

  test("a call that was refused, timed out or can't be read is neither a success nor a failure", async () => {
    const refusal =
      "The user rejected permission to use this specific tool call with the following feedback: use pnpm";
    const parts = [
      bash("a", { status: "error", error: refusal }),
      bash("b", {
        status: "completed",
        output: "50%\n\n<shell_metadata>\nslow\n</shell_metadata>",
        metadata: { exit: null },
      }),
      bash("c", { status: "completed", output: "?" }),
      { id: "d", type: "hologram" },
    ];
    const { runs, skipped } = await read("opencode.db", opencodeDatabase(session("s1", undefined, ...parts)));
    expect(runs[0].events).toMatchObject([
      { aborted: true },
      { role: "user", text: "use pnpm" },
      { aborted: true, output: "50%" },
      { aborted: true },
    ]);
    expect(skipped).toEqual([
      "1 item with a result of shell in an unknown form",
      "1 item of the unknown type hologram",
    ]);
  });

  test("subagents belong to the session at the top", async () => {
    const done = (id) => bash(id, { status: "completed", output: "", metadata: { exit: 0 } });
    const all = [
      session("s1", undefined, done("a")),
      session("s2", "s1", done("b")),
      session("s3", "s2", done("c")),
    ];
    const { runs } = await read("opencode.db", opencodeDatabase(...all));
    expect(runs.map(({ session_id, thread }) => [session_id, thread])).toEqual([
      ["s1", undefined],
      ["s1", "s2"],
      ["s1", "s3"],
    ]);
  });

  test("the stream of a headless run is read", async () => {
    const part = bash("make", { status: "completed", output: "no", metadata: { exit: 2 } });
    const { runs } = await read("run.jsonl", JSON.stringify({ type: "tool_use", sessionID: "s1", part }));
    expect(runs).toMatchObject([{ session_id: "s1", events: [{ ok: false, exit_code: 2 }] }]);
  });

  test("an empty database is no fault, and a damaged one is named", async () => {
    expect(await read("opencode.db", opencodeDatabase())).toEqual({ runs: [], skipped: [] });
    expect((await read("opencode.db", "not SQLite at all")).skipped).toHaveLength(1);
  });
});

describe("the plugin", () => {
  function plugin() {
    const sent = [];
    const client = { session: { get: async () => ({}) }, tui: { showToast: async () => undefined } };
    const hooks = opencodePlugin({ directory: "/srv/shop", client }, async (payload) => {
      sent.push(payload);
      return { hookSpecificOutput: { additionalContext: "Mind the gap" } };
    });
    return { sent, hooks };
  }

  test("adds advice on a tool's error to the next request, though OpenCode doesn't wait for its event", async () => {
    const { sent, hooks } = plugin();
    const part = {
      id: "prt_1",
      tool: "edit",
      sessionID: "s1",
      callID: "c1",
      state: { status: "error", error: "No match" },
    };
    for (const _twice of [1, 2])
      void hooks.event({ event: { type: "message.part.updated", properties: { part } } });
    await hooks["experimental.chat.messages.transform"]({}, { messages: [{ parts: [part] }] });
    expect(part.state.error).toMatch(/^No match\n[\s\S]*Mind the gap/);
    expect(sent).toHaveLength(1);
  });

  test("captures each error, though a model gives every call the same id", async () => {
    const { sent, hooks } = plugin();
    for (const id of ["prt_1", "prt_2"]) {
      const part = { id, tool: "edit", sessionID: "s1", callID: "c1", state: { status: "error", error: id } };
      await hooks.event({ event: { type: "message.part.updated", properties: { part } } });
    }
    await hooks.dispose();
    expect(sent.map(({ tool_response }) => tool_response.error)).toEqual(["prt_1", "prt_2"]);
  });

  test("adds advice to an MCP tool's result, and starts no hook for a tool that looks or is Hardwon's", async () => {
    const { sent, hooks } = plugin();
    const result = { content: [{ type: "text", text: "3 rows" }] };
    for (const tool of ["read", "hardwon_recall", "db_query"])
      await hooks["tool.execute.after"]({ tool, sessionID: "s1", callID: tool, args: {} }, result);
    expect(sent).toMatchObject([{ tool_name: "db_query", tool_response: { output: "3 rows" } }]);
    expect(result.content[1].text).toContain("Mind the gap");
  });
});
