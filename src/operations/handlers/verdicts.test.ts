import { describe, expect, test } from "vitest";
import { openMemory } from "../../../test/support/open-memory.ts";
import { asCall, fails, works } from "../../../test/support/record-sessions.ts";

let sessions = 0;

async function learned(runs) {
  const memory = await openMemory();
  const learn = async (more) => {
    for (const run of more) {
      sessions++;
      const observation_date = new Date(Date.UTC(2025, 0, 1, 0, sessions)).toISOString();
      const given = { project: "shop", session_id: `s${sessions}`, outcome: "succeeded", observation_date };
      await memory.call("trajectory_record", { ...given, ...run });
    }
    const result = await memory.call("memory_consolidate", {});
    // Publishing reaches outside the project, so a maintainer approves it.
    for (const { id, project, flags } of result.created)
      if (project !== null && flags.some(({ code }) => code === "harm")) await memory.lessonApprove({ id });
    return result;
  };
  const offered = async (query, place = {}) =>
    (await memory.call("playbook_recall", { project: "shop", query, ...place })).applicable;
  return { memory, learn, offered, ...(await learn(runs)) };
}

const release = (version, more = {}) => ({
  task: `Publish version ${version} of the package`,
  task_class: "release",
  steps: ["cat package.json", `npm version ${version}`, "npm run build", "npm publish --access public"].map(
    (call) => works(call),
  ),
  ...more,
});
const RELEASE_STEPS = [
  "Run `npm version <value>`.",
  "Run `npm run build`.",
  "Run `npm publish --access public`.",
];
const byCargo = (version, more = {}) =>
  release(version, { steps: [works("cargo package"), works("cargo publish")], ...more });

describe("a class of task", () => {
  test("that succeeded twice gives the steps that its successes share, once", async () => {
    const noisy = release("1.3.0");
    noisy.steps.splice(2, 0, works("docker compose up"), fails("npm run docs", "Missing script: docs"));
    const { created, learn, offered } = await learned([release("1.2.0"), noisy]);
    expect(created).toMatchObject([{ kind: "playbook", status: "candidate", steps: RELEASE_STEPS }]);
    expect(await offered("cut a release")).toHaveLength(1);
    expect(await offered("publish the package")).toHaveLength(1);
    expect(await offered("rename the cart module")).toEqual([]);
    expect(await offered("TypeError: release is not a function")).toEqual([]);

    expect((await learn([release("2.0.0", { task: "Ship it" })])).created).toEqual([]);
    expect((await offered("release"))[0].evidence).toHaveLength(3);
  });

  test("is found from similar tasks and steps", async () => {
    const unnamed = { task_class: undefined };
    const other = release("9.0.0", { ...unnamed, task: "Rotate the signing keys" });
    const { created } = await learned([release("1.2.0", unnamed), other, release("1.3.0", unnamed)]);
    expect(created).toMatchObject([{ steps: RELEASE_STEPS }]);
    expect(created[0].evidence).toHaveLength(2);
  });

  test.each([
    ["one success", [release("1.2.0"), release("1.3.0", { outcome: "unknown" })]],
    ["one session", [release("1.2.0", { session_id: "x" }), release("1.3.0", { session_id: "x" })]],
    [
      "looking, editing and testing",
      ["a", "b", "c"].map((name) => ({
        task: `Fix the bug in ${name}`,
        task_class: "bugfix",
        steps: [`cat ${name}.py`, "grep -r x .", `sed -i s/x/y/ ${name}.py`, "pytest"].map((call) =>
          works(call),
        ),
      })),
    ],
  ])("teaches nothing from %s", async (_, runs) => {
    expect((await learned(runs)).created).toEqual([]);
  });

  test("that only got past an error leaves the telling to that error's lesson", async () => {
    const steps = [
      fails("node app.js", "Error: Cannot find module 'ledger'"),
      works("npm install"),
      works("node app.js"),
    ];
    const { created } = await learned([1, 2].map(() => ({ task: "Start the app", steps })));
    expect(created.map(({ title }) => title)).toEqual(["Run `npm install` before `node app.js`"]);
  });

  test("is learned once by two consolidations at the same time", async () => {
    const { memory } = await learned([]);
    for (const version of ["1.0.0", "1.1.0"]) {
      const run = release(version, { task_class: undefined, outcome: "succeeded" });
      await memory.call("trajectory_record", { ...run, project: "shop", session_id: version });
    }
    const both = await Promise.all([1, 2].map(() => memory.call("memory_consolidate", {})));
    expect(both.flatMap(({ created }) => created)).toMatchObject([{ version: 1, steps: RELEASE_STEPS }]);
  });

  const FOUR = ["1.0.0", "1.1.0", "1.2.0", "1.3.0"];

  test("is split when a fifth success went another way", async () => {
    const { created } = await learned([byCargo("0.1.0"), ...FOUR.map((version) => release(version))]);
    expect(created).toMatchObject([{ steps: RELEASE_STEPS, checks: { evaluation: { verdict: "passed" } } }]);
    expect(created[0].evidence).toHaveLength(4);
  });

  test("is refused when its steps failed a fifth time for no recorded reason", async () => {
    const { created, warnings } = await learned([
      ...FOUR.map((version) => release(version)),
      release("1.4.0", { outcome: "failed" }),
    ]);
    expect(created).toEqual([]);
    expect(warnings).toMatchObject([{ code: "lesson_refused" }]);
  });

  test("is narrowed when its failures share a fact", async () => {
    const at = (registry) => ({ environment: { registry, os: "linux" } });
    const { learn, offered } = await learned(FOUR.map((version) => release(version, at("open"))));
    const { created } = await learn([release("2.0.0", { outcome: "failed", ...at("internal") })]);
    expect(created).toMatchObject([
      { version: 2, preconditions: { must: ["project = shop", "registry = open"] } },
    ]);
    expect(await offered("release", at("internal"))).toEqual([]);
  });
});

describe("an approach", () => {
  const cache = (more = {}) => ({
    task: "Speed up the product page",
    approach: "Cache prices in Redis for an hour",
    outcome: "rolled_back",
    environment: { cache: "redis", os: "linux" },
    steps: [
      works("./deploy.sh"),
      fails("./smoke.sh", "checkout charged a stale price"),
      works("git revert HEAD"),
    ],
    ...more,
  });

  test.each(["failed", "rolled_back", "reverted"])(
    "judged %s once is a taboo with its cause and conditions",
    async (outcome) => {
      const { created, offered, learn } = await learned([cache({ outcome })]);
      expect(created).toMatchObject([
        {
          kind: "taboo",
          status: "canary",
          title: "Avoid: Cache prices in Redis for an hour",
          root_cause: "checkout charged a stale price",
          preconditions: { must: ["project = shop", "cache = redis"] },
        },
      ]);
      expect(await offered("should we cache the prices?")).toHaveLength(1);
      expect((await learn([cache({ approach: "cache the prices in redis for an hour" })])).created).toEqual(
        [],
      );
    },
  );

  test("that also works in the same surroundings is no taboo, and a failed run that names none is not either", async () => {
    const runs = [
      cache({ outcome: "failed" }),
      cache({ outcome: "succeeded" }),
      cache({ outcome: "failed", approach: undefined, steps: [] }),
    ];
    expect((await learned(runs)).created).toEqual([]);
  });

  test("cautions against the command that it spells out", async () => {
    const command = "npm audit fix --force";
    const { memory } = await learned([cache({ approach: `Run ${command}`, steps: [works(command)] })]);
    const cautions = async (call) =>
      (await memory.call("action_check", { project: "shop", ...asCall(call) })).cautions;
    expect(await cautions(command)).toHaveLength(1);
    expect(await cautions("npm audit fix")).toEqual([]);
  });

  test("in a reverted code change is a taboo", async () => {
    const { memory, learn, offered } = await learned([]);
    const change = { project: "shop", files: ["src/cart.ts"] };
    const { id } = await memory.call("code_change_record", { ...change, intent: "Round totals with floats" });
    await memory.call("code_change_record", { ...change, intent: "Cents went missing", reverts: id });
    expect((await learn([])).created).toMatchObject([
      { kind: "taboo", status: "canary", root_cause: "Cents went missing" },
    ]);
    expect(await offered("round the totals")).toHaveLength(1);
    expect((await learn([])).created).toEqual([]);
  });
});

test("another value that was tried in vain does not count against a fix", async () => {
  const start = [fails("python check.py", "No module named shop")];
  const good = works("PYTHONPATH=src python check.py");
  const bad = fails("PYTHONPATH=lib python check.py", "No module named shop");
  const { created } = await learned(
    [good, good, bad].map((step) => ({ task: "Check", outcome: "unknown", steps: [...start, step] })),
  );
  expect(created).toMatchObject([{ title: "Run `python check.py` with `PYTHONPATH=src`", status: "canary" }]);
});

describe("the same lesson in two projects", () => {
  const NOT_FOUND = "Error: element not found";
  const click = (selector) => ({ tool: "click", input: { selector } });
  const inProject = (project, renderer, os, run) =>
    [1, 2].map((n) => ({ project, environment: { renderer, os, lang: "typescript" }, ...run(n) }));
  const byError = (helps) => (n) => ({
    task: "Carry on",
    outcome: "unknown",
    steps: [
      fails(click(`#buy${n}`), NOT_FOUND),
      helps ? works(click(`//button[${n}]`)) : fails(click(`//button[${n}]`), NOT_FOUND),
    ],
  });
  const byClass = (helps) => (n) => ({
    task: `Press button ${n}`,
    task_class: "press-button",
    outcome: helps ? "succeeded" : "failed",
    steps: [helps ? works(click(`//button[${n}]`)) : fails(click(`//button[${n}]`), "nothing")],
  });

  test.each([
    ["an error", byError, NOT_FOUND],
    ["a class of task", byClass, "press button"],
  ])("about %s proposes a shared one, for where it worked and not where it failed", async (_, run, query) => {
    const { memory, created, offered, learn } = await learned([
      ...inProject("a", "dom", "linux", run(true)),
      ...inProject("b", "dom", "macos", run(true)),
      ...inProject("c", "canvas", "linux", run(false)),
    ]);
    const shared = created.filter(({ project }) => project === null);
    expect(shared).toMatchObject([
      { status: "candidate", preconditions: { must: ["renderer = dom"], must_not: [] } },
    ]);
    await memory.call("lesson_approve", { id: shared[0].id });
    expect(await offered(query, { project: "new", environment: { renderer: "dom" } })).toHaveLength(1);
    expect(await offered(query, { project: "new", environment: { renderer: "canvas" } })).toEqual([]);
    expect((await learn([])).created).toEqual([]);
  });

  test("is split by its value when some projects always use one, and others another", async () => {
    const withPath = (folder, file) => () => ({
      task: "Carry on",
      outcome: "unknown",
      environment: { lang: "python", [`file.${file}`]: true },
      steps: [
        fails("python check.py", "No module named shop"),
        works(`PYTHONPATH=${folder} python check.py`),
      ],
    });
    const { created } = await learned([
      ...["a", "b"].flatMap((project) => inProject(project, "", "", withPath("src", "pyproject.toml"))),
      ...["c", "d"].flatMap((project) => inProject(project, "", "", withPath("lib", "setup.py"))),
    ]);
    const shared = created.filter(({ project }) => project === null);
    expect(Object.fromEntries(shared.map(({ title, preconditions }) => [title, preconditions.must]))).toEqual(
      {
        "Run `python check.py` with `PYTHONPATH=src`": ["file.pyproject.toml exists"],
        "Run `python check.py` with `PYTHONPATH=lib`": ["file.setup.py exists"],
      },
    );
  });

  test("that turns to another program needs that dependency", async () => {
    const byBiome = () => ({
      task: "Carry on",
      outcome: "unknown",
      environment: { lang: "typescript", "dep.biome": "2.1.0" },
      steps: [
        fails("make lint", "make: *** No rule to make target 'lint'.  Stop."),
        works("biome check src"),
      ],
    });
    const { created } = await learned(["a", "b"].flatMap((project) => inProject(project, "", "", byBiome)));
    expect(created.find(({ project }) => project === null).preconditions.must).toEqual([
      "dep.biome matches >=2 <3",
    ]);
  });

  test("stays in its projects when it failed in one that looks the same", async () => {
    const { created } = await learned([
      ...inProject("a", "dom", "linux", byError(true)),
      ...inProject("b", "dom", "linux", byError(true)),
      ...inProject("c", "dom", "linux", byError(false)),
    ]);
    expect(
      created
        .filter(({ kind }) => kind === "playbook")
        .map(({ project }) => project)
        .sort(),
    ).toEqual(["a", "b"]);
  });
});

describe("a user's runs", () => {
  const of = (user_id, version, more = {}) =>
    release(version, { user_id, task: `Publish the package for ${user_id}'s divorce lawyer`, ...more });
  const toldToAlice = async (offered, query) =>
    JSON.stringify((await offered(query, { user_id: "alice" })).map(({ user_id, ...lesson }) => lesson));

  test("teach that user a named class's steps, and not their task", async () => {
    const { offered } = await learned([
      of("alice", "1.0.0"),
      of("alice", "1.1.0", { task_class: undefined }),
    ]);
    expect(await toldToAlice(offered, "release")).toContain("npm publish");
    expect(await toldToAlice(offered, "release")).not.toMatch(/alice|divorce/);
    expect(await offered("release", { user_id: "bob" })).toEqual([]);
  });

  test("teach an unnamed class only in the words that several users share", async () => {
    const unnamed = { task_class: undefined };
    const { created, learn } = await learned([of("alice", "1.0.0", unnamed), of("alice", "1.1.0", unnamed)]);
    expect(created).toEqual([]);
    expect(
      (await learn([of("carol", "1.2.0", { ...unnamed, task: "Publish the package" })])).created,
    ).toMatchObject([{ title: "What has worked for: publish the package" }]);
  });

  test("teach that user a taboo's approach and not their task, and none without an approach", async () => {
    const undone = { outcome: "rolled_back", task_class: undefined };
    const { created, offered } = await learned([
      of("alice", "1.0.0", { ...undone, approach: "Publish without building" }),
      of("alice", "1.1.0", undone),
    ]);
    expect(created).toMatchObject([{ title: "Avoid: Publish without building" }]);
    expect(await toldToAlice(offered, "publish without building")).toContain("rolled back");
    expect(await toldToAlice(offered, "publish without building")).not.toMatch(/alice|divorce/);
    expect(await offered("publish without building", { user_id: "bob" })).toEqual([]);
  });
});

test("undone work that names no approach warns of what was done, and not of the task", async () => {
  const steps = ["cat deploy.sh", "./deploy.sh --no-cache", "git revert HEAD", "./notify.sh"].map((call) =>
    works(call),
  );
  const { offered } = await learned([{ task: "Speed up the product page", outcome: "rolled_back", steps }]);
  expect(await offered("speed up the product page")).toMatchObject([
    {
      title: "An earlier attempt was rolled back: Speed up the product page",
      body: "What that attempt did: Run `./deploy.sh --no-cache`.",
    },
  ]);
});
