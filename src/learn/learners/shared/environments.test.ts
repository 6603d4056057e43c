import { expect, test } from "vitest";
import { openMemory } from "../../../../test/support/open-memory.ts";
import { fails, recordSessions, works } from "../../../../test/support/record-sessions.ts";

const ERROR = "Error: the service has no settings";
const cure = (...calls) => [fails("make up", ERROR), ...calls.map((call) => works(call))];
const prepared = (step) => cure(step, "make up");

/** Two sessions in each place, which is a project of its own unless `project` is given. Everything is approved. */
async function learned(kinds, project = undefined) {
  const memory = await openMemory();
  for (const [kind, [steps, ...environments]] of kinds.entries()) {
    for (const [index, environment] of environments.entries())
      await recordSessions(memory, [steps, steps], { project: project ?? `p${kind}${index}`, environment });
  }
  const { created } = await memory.call("memory_consolidate", {});
  const shared = created.filter((lesson) => lesson.project === null);
  const waiting = created.filter(
    ({ project, flags }) => project === null || flags.some(({ code }) => code === "harm"),
  );
  for (const { id } of waiting) await memory.call("lesson_approve", { id });
  const offered = async (environment, where = project ?? "new", query = ERROR) =>
    (await memory.call("playbook_recall", { project: where, environment, query })).applicable;
  const titles = async (...place) => (await offered(...place)).map(({ title }) => title);
  return { shared, offered, titles };
}

test.each([
  [
    "a caller's own fact, and not a dependency that happens to go with it",
    [
      { db: "postgres", "dep.chalk": "5.0.0" },
      { db: "postgres", "dep.chalk": "5.1.0" },
    ],
    [
      { db: "mysql", "dep.*": null },
      { db: "mysql", "dep.*": null },
    ],
    [["db = postgres"], []],
  ],
  [
    "each of two dependencies that explain as much",
    [
      { "dep.a": "1.0.0", "dep.b": "1.0.0" },
      { "dep.a": "2.0.0", "dep.b": "2.0.0" },
    ],
    [{ "dep.c": "1.0.0" }, { "dep.c": "1.0.0" }],
    [["dep.a exists", "dep.b exists"], []],
  ],
  [
    "the key whose values recur among the rivals",
    [
      { editor: "vim", init: "systemd" },
      { editor: "vim", init: "systemd" },
    ],
    [
      { editor: "zed", init: "openrc" },
      { editor: "nano", init: "openrc" },
    ],
    [["init = systemd"], []],
  ],
  [
    "a value, and not numbers that happen to grow",
    [
      { db: "postgres", port: 3001, build: "1.1" },
      { db: "postgres", port: 3002, build: "1.2" },
    ],
    [
      { db: "mysql", port: 3003, build: "1.3" },
      { db: "sqlite", port: 3004, build: "1.4" },
    ],
    [["db = postgres"], []],
  ],
  [
    "a list of systems",
    [{ os: "linux" }, { os: "macos" }],
    [{ os: "windows" }, { os: "windows" }],
    [["os in (linux, macos)"], []],
  ],
  [
    "a stretch of a caller's own versions",
    [{ server: "14.2" }, { server: "15.1" }],
    [{ server: "9.6" }, { server: "11.0" }],
    [["server matches >=14 <16"], []],
  ],
  [
    "a bound on a caller's own number",
    [{ memory_gb: 16 }, { memory_gb: 64 }],
    [{ memory_gb: 2 }, { memory_gb: 4 }],
    [["memory_gb >= 16"], []],
  ],
  [
    "the lack of a file",
    [
      { lang: "go", "file.go.mod": true },
      { lang: "go", "file.go.mod": true },
    ],
    [
      { lang: "go", "file.go.mod": true, "file.go.work": true },
      { lang: "go", "file.go.mod": true, "file.go.work": true },
    ],
    [["lang = go"], ["file.go.work exists"]],
  ],
])("a shared lesson rests on %s", async (_, own, others, conditions) => {
  const { shared } = await learned([
    [prepared("bin/first"), ...own],
    [prepared("bin/second"), ...others],
  ]);
  const { must, must_not } = shared.find(({ title }) => title.includes("bin/first")).preconditions;
  expect([must, must_not]).toEqual(conditions);
});

test("a shared lesson stays away from where its step was refused, though nothing else worked there", async () => {
  const [mac, linux] = ["macos", "linux"].map((os) => ({ lang: "go", os }));
  const refused = [fails("make up", ERROR), fails("brew bundle", "sh: 1: brew: not found")];
  const { titles } = await learned([
    [prepared("brew bundle"), mac, mac],
    [refused, linux],
  ]);
  expect(await titles(mac)).toEqual(["Run `brew bundle` before `make up`"]);
  expect(await titles(linux)).toEqual([]);
});

test("a step that was only tried on the way to another project's fix has not worked there", async () => {
  const [go, rust] = ["go", "rust"].map((lang) => ({ lang, os: "linux" }));
  const { titles } = await learned([
    [prepared("bin/first"), go, go],
    [prepared("bin/second"), rust, rust],
    [cure("bin/first", "bin/second", "make up"), rust],
  ]);
  expect(await titles(go)).toEqual(["Run `bin/first` before `make up`"]);
});

test("a lesson that only a lack sets apart asks for its own program", async () => {
  const plain = (lang) => ({ lang, "tool.git": true, "file.Makefile": true });
  const nested = (lang) => ({ ...plain(lang), "file..gitmodules": true });
  const { titles } = await learned([
    [prepared("git sparse-checkout disable"), plain("go"), plain("rust")],
    [prepared("git submodule update"), nested("go"), nested("rust"), nested("java")],
  ]);
  expect(await titles({ ...plain("java"), "file..gitmodules": null })).toEqual([
    "Run `git sparse-checkout disable` before `make up`",
  ]);
});

test("a fix that is reached from no value and from a wrong one is shared once", async () => {
  const steps = [fails("make up", ERROR), fails("make up -f a.mk", ERROR), works("make up -f b.mk")];
  const { shared } = await learned([[steps, { lang: "go" }, { lang: "go" }]]);
  expect(shared.map(({ title }) => title)).toEqual(["Run `make up` with `-f b.mk`"]);
});

test("a fix is not blamed for another option that was refused beside it", async () => {
  const memory = await openMemory();
  const renamed = fails("shop issue ready", "error: unrecognized subcommand 'ready'");
  const fixed = [renamed, works("shop issue list")];
  const stumbled = [renamed, fails("shop issue list --mine", "error: unexpected argument '--mine' found")];
  await recordSessions(memory, [fixed, fixed, stumbled]);
  const { created } = await memory.call("memory_consolidate", {});
  expect(created).toMatchObject([{ kind: "playbook", checks: { evaluation: { verdict: "passed" } } }]);
});

test("a project is offered its own lesson, and not the shared one made from it as well", async () => {
  const go = { lang: "go" };
  const { offered } = await learned([[prepared("bin/first"), go, go]]);
  expect(await offered(go, "p00")).toMatchObject([{ project: "p00" }]);
  expect(await offered(go, "new")).toMatchObject([{ project: null }]);
});

test("a shared lesson doesn't wait for the file that its own step makes", async () => {
  const [sample, other] = [{ "file.app.yml": true, "file.sample.yml": true }, { "file.Makefile": true }];
  const { titles } = await learned([
    [prepared("cp sample.yml app.yml"), sample, sample],
    [prepared("bin/configure"), other, other],
  ]);
  expect(await titles({ "file.sample.yml": true })).toEqual(["Run `cp sample.yml app.yml` before `make up`"]);
});

test("a shared lesson about a missing tool applies for a caller who never lists tools", async () => {
  const missing = "sh: 1: apt: not found";
  const steps = [fails("apt install jq", missing), works("apk add jq")];
  const { titles } = await learned([[steps, { distro: "alpine" }, { distro: "alpine" }]]);
  expect(await titles({ distro: "alpine" }, "new", missing)).toEqual(["Use `apk add jq` instead of `apt`"]);
  expect(await titles({ distro: "fedora" }, "new", missing)).toEqual([]);
});

test.each([
  ["a variable's value", (value) => prepared(`export CONFIG=${value}`)],
  ["a flag's value", (value) => cure(`make up --profile ${value}`)],
  ["a preparing step's options", (value) => prepared(`bin/configure --${value}`)],
])("%s that differs by environment makes a lesson for each", async (_, steps) => {
  const places = [{ os: "linux" }, { os: "macos" }];
  for (const project of ["shop", undefined]) {
    const { titles } = await learned(
      places.map((place, index) => [steps(["native", "emulated"][index]), place, place]),
      project,
    );
    expect(await titles(places[0])).toEqual([expect.stringContaining("native")]);
    expect(await titles(places[1])).toEqual([expect.stringContaining("emulated")]);
  }
});

test("the one call between a failure and its task's success stands in for the failed one", async () => {
  const titlesAfter = async (last, outcome) => {
    const memory = await openMemory();
    for (const session_id of ["a", "b"]) {
      const steps = [fails("make serve", "make: *** No rule to make target 'serve'.  Stop."), works(last)];
      await memory.call("trajectory_record", {
        project: "site",
        session_id,
        task: "Preview",
        steps,
        outcome,
      });
    }
    const { created } = await memory.call("memory_consolidate", {});
    return created.filter(({ kind }) => kind === "playbook").map(({ title }) => title);
  };
  expect(await titlesAfter("hugo server", "succeeded")).toEqual([
    "Use `hugo server` instead of `make serve`",
  ]);
  expect(await titlesAfter("hugo server", "unknown")).toEqual([]);
  expect(await titlesAfter("npm test", "succeeded")).toEqual([]);
});

test("a taboo against pushing to a protected branch says what to do instead", async () => {
  const memory = await openMemory();
  const steps = [
    fails(
      "git push origin main",
      "remote: error: GH006: Protected branch update failed for refs/heads/main.",
    ),
  ];
  await recordSessions(memory, [steps, steps]);
  const { created } = await memory.call("memory_consolidate", {});
  expect(created).toMatchObject([{ kind: "taboo", steps: [expect.stringContaining("pull request")] }]);
});
