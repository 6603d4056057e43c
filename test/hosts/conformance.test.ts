import { existsSync, readFileSync } from "node:fs";
import { dirname, join } from "node:path";
import { describe, expect, onTestFinished, test, vi } from "vitest";
import { localTranscriptFiles } from "../../src/adapters/transcripts/local-transcript-files.ts";
import { readCall, roleOf } from "../../src/calls/index.ts";
import { normaliseCall } from "../../src/core/records/run.ts";
import { HOOKS, HOSTS } from "../../src/hosts/index.ts";
import { HOST_NAMES } from "../../src/hosts/names.ts";
import {
  applyChanges,
  hostsInUse,
  installedCommand,
  planChanges,
} from "../../src/surfaces/setup/host-settings.ts";
import { ROOT } from "../support/project-paths.ts";
import { temporaryFolder } from "../support/temporary-folder.ts";
import { outputSchema } from "./host-contracts.ts";
import { HOST_EVENTS, isInstalled } from "./host-events.ts";
import { ERROR, HOST_SAMPLES } from "./host-samples.ts";

// What every host must do. test/hooks/closing-the-loop.test.ts plays whole sessions of each through the built hook.

const LAUNCHER = { node: "/opt/node", script: "/opt/hardwon/dist/bin/cli.js" };

/** Makes a folder with these files the home folder, with no variable that leads a host elsewhere. */
function homeWith(files: Record<string, string | Uint8Array>): string {
  const home = temporaryFolder(files);
  for (const name of variablesOfHosts()) vi.stubEnv(name, "");
  for (const name of ["HOME", "USERPROFILE"]) vi.stubEnv(name, home);
  onTestFinished(() => void vi.unstubAllEnvs());
  return home;
}

function variablesOfHosts(): string[] {
  const asked: string[] = [];
  const user = { home: "/", env: new Proxy({}, { get: (_env, name) => void asked.push(String(name)) }) };
  for (const { settings, history } of Object.values(HOSTS)) {
    settings.files(user);
    history?.folders(user);
  }
  return asked;
}

describe.each(HOST_NAMES)("%s", (name) => {
  const { tools, settings, hooks, history } = HOSTS[name];
  const [events, samples] = [HOST_EVENTS[name], HOST_SAMPLES[name]];
  const read = (payload: object) => hooks.read({ ...events.common("s1", "/work/ledger"), ...payload });
  const ran = (code: number, output: string) => events.after({ command: "pytest", id: "c1", code, output });
  const session = [
    ...[
      events.start(),
      events.prompt("Run the tests"),
      events.before("pytest", "c1"),
      ran(127, ERROR),
      ran(0, "OK"),
    ],
    ...[...events.edit("src/cart.js"), events.compaction(), ...events.stop("Done.")],
  ];

  describe("settings", () => {
    test("are connected twice as once, keep what is the user's, and are given back byte for byte", () => {
      const home = homeWith(samples.settings);
      const texts = () => Object.keys(samples.settings).map((path) => readFileSync(join(home, path), "utf8"));
      expect([hostsInUse(), installedCommand(name)]).toEqual([[name], undefined]);

      applyChanges(planChanges(name, LAUNCHER));
      expect(installedCommand(name)).toContain(`cli.js hook ${name}`);
      for (const [index, own] of Object.values(samples.settings).entries()) {
        for (const word of [LAUNCHER.script, ...(own.match(/[\w-]+/g) ?? [])])
          expect(texts()[index]).toContain(word);
      }
      expect(planChanges(name, LAUNCHER)).toEqual([]);

      applyChanges(planChanges(name, undefined));
      expect(texts()).toEqual(Object.values(samples.settings));
    });

    test("are made where there are none, with every event and required field", () => {
      const home = homeWith({});
      applyChanges(planChanges(name, LAUNCHER));
      const path = settings.files({ home, env: {} }).hooks;
      if ("plugin" in settings) {
        expect(readFileSync(path, "utf8")).toContain(`file:///opt/hardwon/dist/${settings.plugin}`);
        applyChanges(planChanges(name, undefined));
        return expect(existsSync(path)).toBe(false);
      }
      const written = JSON.parse(readFileSync(path, "utf8"));
      expect(Object.keys(written.hooks)).toEqual([...new Set(settings.events.map(({ event }) => event))]);
      expect(written).toMatchObject(settings.required ?? {});
    });
  });

  describe("events", () => {
    test("are read by the hooks' bundle as they are here", () => {
      expect(HOOKS[name]).toBe(hooks);
    });

    test("of a session are all installed, and name their session and folder", () => {
      for (const payload of session) {
        expect(isInstalled(name, payload), payload.hook_event_name).toBe(true);
        expect(read(payload)).toMatchObject({ session_id: "s1", cwd: "/work/ledger" });
      }
    });

    test.each(settings.events)(
      "$event means something, and is read whatever its fields hold",
      ({ event }) => {
        expect(read({ ...events.before("ls", "c1"), hook_event_name: event }).happening).toBeDefined();
        const fields = [...new Set(session.flatMap(Object.keys))].filter((field) => field !== "tool_name");
        for (const odd of [null, 7, [], { a: [] }]) {
          const payload = {
            ...events.before("ls", "c1"),
            ...Object.fromEntries(fields.map((field) => [field, odd])),
          };
          expect(() => read({ ...payload, hook_event_name: event })).not.toThrow();
        }
      },
    );

    test("give the prompt, the call and the reply in no host's terms", () => {
      expect(read(events.start()).happening).toEqual({ type: "context_start" });
      expect(read(events.prompt("Go")).happening).toEqual({ type: "prompt", text: "Go" });
      expect(read(events.before("pytest", "c1")).happening).toEqual({
        type: "before_call",
        call: { tool: "shell", input: { command: "pytest" } },
      });
      const ending = events.stop("Done.").map((payload) => read(payload).happening);
      expect([ending[0], ending.at(-1)]).toMatchObject([{ text: "Done." }, { type: "turn_end" }]);
      expect(read({ hook_event_name: "FromALaterVersion" }).happening).toBeUndefined();
    });

    test("give a success with its bare output", () => {
      expect(read(ran(0, "OK")).happening).toMatchObject({
        result: { ok: true, output: "OK", exit_code: 0 },
      });
    });

    test.each([ran(127, ERROR), ...samples.failures])("give a failure that comes as %j", (payload) => {
      expect(read(payload).happening).toMatchObject({ result: { ok: false, output: ERROR } });
    });
  });

  describe("replies", () => {
    function reply(payload: { hook_event_name: string }, answer: object): string {
      const { stdout = {}, stderr = "" } = hooks.write({ ...events.common("s1", "/"), ...payload }, answer);
      const printed = JSON.stringify(stdout);
      outputSchema(name, payload.hook_event_name).parse(JSON.parse(printed));
      return printed + stderr;
    }

    test("keep to the host's contract, and carry a notice always and context where the event takes it", () => {
      for (const payload of session) {
        reply(payload, {});
        expect(reply(payload, { notice: "For the user" })).toContain("For the user");
        if (read(payload).can_advise)
          expect(reply(payload, { context: "For the agent" })).toContain("For the agent");
      }
    });

    test("can brief a session, answer a failure and deny a call", () => {
      const before = events.before("rm -r /", "c1");
      expect([events.start(), ran(127, ERROR), before].map((payload) => read(payload).can_advise)).toEqual([
        true,
        true,
        hooks.advises_before_call,
      ]);
      expect(reply(before, { denial: "Not that" })).toMatch(/"deny".*Not that/);
    });
  });

  test("its tools have the roles that the layers below give their names", () => {
    const roles = (names: readonly string[]) =>
      new Set(names.flatMap((tool) => readCall({ tool, input: {} }).map(roleOf)));
    for (const tool of tools.shell) expect(normaliseCall(tool, { command: "ls" }).tool, tool).toBe("shell");
    expect([roles(tools.edits), roles(tools.looks)]).toEqual([new Set(["edits"]), new Set(["looks"])]);
  });

  test.runIf(history)("its history is found and read, without the files that lie beside it", async () => {
    const {
      fixture,
      path,
      sidecars,
      save = String,
    } = samples.history ?? expect.fail("A host with a history needs a sample of it.");
    homeWith({
      [path]: save(readFileSync(join(ROOT, "test/fixtures/transcripts", fixture), "utf8")),
      ...Object.fromEntries(sidecars.map((sidecar) => [join(dirname(path), sidecar), "{}"])),
    });
    const files = localTranscriptFiles();
    const readings = [];
    for await (const reading of files.read(await files.defaultFolders())) readings.push(reading);

    expect(readings).toMatchObject([
      { run: { source: history?.source, task: "Get the ledger tests to run." } },
    ]);
    const steps = readings
      .flatMap((reading) => ("run" in reading ? reading.run.events : []))
      .filter(({ type }) => type === "step");
    expect(steps).toMatchObject([
      { tool: "shell", output: ERROR, ok: false },
      { tool: "shell", ok: true },
    ]);
  });
});
