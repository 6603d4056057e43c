import { expect, test } from "vitest";
import { openMemory } from "../../../../test/support/open-memory.ts";
import { asCall, fails, recordSessions, works } from "../../../../test/support/record-sessions.ts";

const tool = (name, input) => ({ tool: name, input });
const NO_EXPRESS = "Error: Cannot find module 'express'\nRequire stack:\n- /srv/app/server.js";

/** Each gives the steps of session `n`, the lesson's title, what its wrong turns `also` teach, and calls that must and must not draw its caution. */
const FIXES = {
  "another program for the same target": {
    steps: (n) => [
      fails(
        `${n === 1 ? "pytest" : "python3 -m pytest"} tests/test_${n}.py`,
        n === 1 ? "bash: line 1: pytest: command not found" : "/opt/bin/python3: No module named pytest",
      ),
      works("ls bin"),
      works(`bin/test tests/test_${n}.py`, "4 passed"),
    ],
    title: "Use `bin/test` instead of `pytest`",
    doomed: ["pytest -x", "cd /srv && python -m pytest a.py | tail", "timeout 60 uv run pytest"],
    fine: [
      "bin/test a.py",
      "pip install pytest",
      "grep pytest setup.cfg",
      "echo 'pytest' > notes",
      "pytest --version",
    ],
  },
  "a flag": {
    steps: (n) => [
      fails("npm install", `npm ERR! code ERESOLVE\nnpm ERR! A complete log is in /home/u/${n}.log`),
      works("npm install --legacy-peer-deps"),
    ],
    title: "Run `npm install` with `--legacy-peer-deps`",
    doomed: ["npm i"],
    fine: ["npm install --legacy-peer-deps", "npm test"],
  },
  "a variable, set for the command or exported": {
    steps: (n) => [
      fails(
        "go build ./...",
        'cgo: C compiler "gcc" not found: exec: "gcc": executable file not found in $PATH',
      ),
      works(n === 1 ? "CGO_ENABLED=0 go build ./..." : "export CGO_ENABLED=0 && go build ./..."),
    ],
    title: "Run `go build` with `CGO_ENABLED=0`",
    doomed: ["go build ./cmd/x"],
    fine: ["CGO_ENABLED=0 go build .", "go vet ./..."],
  },
  "a variable for a build that reads as a compiler's error": {
    steps: (n) => [
      fails("cargo build", "error: the query macros need a database\nerror: could not compile `shop`"),
      works(n === 1 ? "SQLX_OFFLINE=true cargo build" : "export SQLX_OFFLINE=true; cargo build"),
    ],
    title: "Run `cargo build` with `SQLX_OFFLINE=true`",
    doomed: ["cargo build"],
    fine: ["SQLX_OFFLINE=true cargo build"],
  },
  "generating the code that a compiler misses": {
    steps: () => [
      fails("go build ./...", "./api.go:9:2: undefined: pb.Order"),
      works("buf generate"),
      works("go build ./..."),
    ],
    title: "Run `buf generate` before `go build`",
    doomed: ["go build ./..."],
    fine: ["buf generate && go build ./..."],
  },
  "one more file for a compiler": {
    steps: () => [
      fails("cc -o app main.c", "main.c:(.text+0x5): error: undefined reference to `total'"),
      works("cc -o app main.c cart.c"),
    ],
    title: "Run `cc` with `cart.c`",
    doomed: ["cc -o app main.c"],
    fine: ["cc -o app main.c cart.c"],
  },
  "a flag whose value is also an operand": {
    steps: () => [
      fails("go test ./e2e", "package shop/e2e: build constraints exclude all Go files in /shop/e2e"),
      works("go test -tags e2e ./e2e"),
    ],
    title: "Run `go test` with `-tags e2e`",
    doomed: ["go test ./e2e"],
    fine: ["go test -tags e2e ./e2e"],
  },
  "another system's option for a common utility": {
    steps: () => [fails("date -d yesterday", "date: illegal option -- d"), works("date -v-1d")],
    title: "Run `date` with `-v-1d` instead of `-d`",
    doomed: [],
    fine: ["date -v-1d"],
  },
  "a Make variable, for an error of no known form": {
    steps: (n) => [
      fails("make fw", `Makefile:${n}2: *** choose a board before building.  Stop.`),
      works(n === 1 ? "make fw BOARD=rev2" : "BOARD=rev2 make fw"),
    ],
    title: "Run `make fw` with `BOARD=rev2`",
    doomed: ["make fw", "make -j4 fw"],
    fine: ["make docs", "make fw BOARD=rev2"],
  },
  "a variable that a failing test asks for": {
    steps: (n) => [
      fails(
        "cargo test",
        "thread 'db' panicked at src/db.rs:4:\nDATABASE_URL must be set\ntest result: FAILED. 0 passed; 1 failed",
      ),
      works(`DATABASE_URL=sqlite://run${n}.db cargo test`),
    ],
    title: "Run `cargo test` with `DATABASE_URL=<value>`",
    doomed: ["cargo test"],
    fine: ["DATABASE_URL=x cargo test", "cargo build"],
  },
  "a renamed flag": {
    steps: (n) => [
      fails(
        `npx jest --testPathPattern cart${n}`,
        'Option "testPathPattern" was replaced by "--testPathPatterns".',
      ),
      works(`npx jest --testPathPatterns cart${n}`),
    ],
    title: "Run `npx jest` with `--testPathPatterns` instead of `--testPathPattern`",
    doomed: ["jest --testPathPattern=x"],
    fine: ["npx jest", "npx jest --testPathPatterns x"],
  },
  "a flag's value": {
    steps: () => [
      fails(
        "mvn package -P release",
        "[ERROR] The requested profile could not be activated because it does not exist.",
      ),
      works("mvn package -P prod"),
    ],
    title: "Run `mvn package` with `-P prod`",
    doomed: ["mvn package -P release"],
    fine: ["mvn package", "mvn package -P prod"],
  },
  "a preparing step, among wrong ones": {
    steps: (n) => [
      fails("node server.js", NO_EXPRESS),
      works(n === 1 ? "npm cache clean --force" : "rm -rf dist"),
      fails("node server.js", NO_EXPRESS),
      fails("npm install express", 'npm error Unsupported URL Type "workspace:"'),
      works("yarn install"),
      fails("node server.js", NO_EXPRESS),
      works("pnpm install"),
      works("node server.js"),
    ],
    title: "Run `pnpm install` before `node server.js`",
    also: ["taboo"],
    doomed: ["node server.js"],
    fine: ["pnpm install && node server.js", "node other.js"],
  },
  "a build before the tests": {
    steps: (n) => [
      fails("npm test", `Error: Cannot find module '/home/u${n}/app/dist/index.js'`),
      works("git status"),
      works("npm run build"),
      works("npm test"),
    ],
    title: "Run `npm run build` before `npm test`",
    doomed: ["npm run test"],
    fine: ["npm run build && npm test", "npm run lint"],
  },
  "a step that the error doesn't name": {
    steps: (n) => [
      fails("go test ./...", `dial tcp 127.0.0.1:543${n}: connect: connection refused\nFAIL\tshop/db`),
      works("docker compose up -d db"),
      works("go test ./..."),
    ],
    title: "Run `docker compose up -d db` before `go test`",
    fine: ["docker compose up -d db && go test ./..."],
  },
  "a step that failing tests need": {
    steps: (n) => [
      fails(
        "npm test",
        `FAIL src/cart${n}.test.js\nerror: relation "users" does not exist\nTests: ${n} failed, 9 passed`,
      ),
      works("npm run test:setup"),
      works("npm test"),
    ],
    title: "Run `npm run test:setup` before `npm test`",
  },
  "a toolchain": {
    steps: () => [
      fails(
        "cargo test",
        "error[E0554]: `#![feature]` may not be used on the stable release channel\nerror: could not compile `shop`",
      ),
      works("cargo +nightly test"),
    ],
    title: "Run `cargo test` with `+nightly`",
    fine: ["cargo +nightly test"],
    doomed: ["cargo test"],
  },
  "a file to create": {
    steps: () => [
      fails("npm start", "Error: ENOENT: no such file or directory, open '.env'"),
      works("cp .env.example .env && npm start"),
    ],
    title: "Run `cp .env.example .env` before `npm start`",
  },
  "a virtual environment": {
    steps: (n) => [
      fails(
        `python tools/report${n}.py`,
        "Traceback (most recent call last):\n  File \"r.py\", line 1\nModuleNotFoundError: No module named 'yaml'",
      ),
      works(`source .venv/bin/activate && python tools/report${n}.py`),
    ],
    title: "Run `source .venv/bin/activate` before `python`",
    fine: ["python other.py"],
  },
  "a pull before a push": {
    steps: (n) => [
      fails(
        "git push origin main",
        " ! [rejected]        main -> main (fetch first)\nerror: failed to push some refs",
      ),
      works(n === 1 ? "git pull --rebase origin main" : "git pull --rebase"),
      works("git push origin main"),
    ],
    title: /^Run `git pull --rebase.*` before `git push origin main`$/,
    fine: ["git pull --rebase && git push origin main"],
  },
  "the default branch's name": {
    steps: () => [
      fails("git checkout master", "error: pathspec 'master' did not match any file(s) known to git"),
      fails("git checkout main", "error: pathspec 'main' did not match any file(s) known to git"),
      works("git checkout trunk"),
    ],
    title: "Use `git checkout trunk` instead of `git checkout master`",
    also: ["playbook"],
    doomed: ["git checkout master"],
    fine: ["git checkout trunk", "git checkout -b topic"],
  },
  "a plug-in for a program": {
    steps: () => [
      fails("docker-compose up -d", "zsh: command not found: docker-compose"),
      works("docker compose up -d"),
    ],
    title: "Use `docker compose up` instead of `docker-compose`",
    doomed: ["docker-compose down"],
    fine: ["docker compose down"],
  },
  "a wrapper script": {
    steps: () => [fails("gradle build", "/bin/sh: 1: gradle: not found"), works("./gradlew build")],
    title: "Use `./gradlew build` instead of `gradle`",
    doomed: ["gradle test"],
    fine: ["./gradlew test"],
  },
  "another package manager": {
    steps: () => [
      fails(
        "npm install",
        'npm error code EUNSUPPORTEDPROTOCOL\nnpm error Unsupported URL Type "workspace:": workspace:*',
      ),
      works("pnpm install"),
    ],
    title: "Use `pnpm install` instead of `npm install`",
    doomed: ["npm install left-pad"],
    fine: ["pnpm install", "npm view left-pad"],
  },
  "another spelling": {
    steps: (n) => [
      fails(`python job${n}.py`, "bash: python: command not found"),
      works(`python3 job${n}.py`),
    ],
    title: "Use `python3` instead of `python`",
    doomed: ["python x.py"],
    fine: ["python3 x.py"],
  },
  "another test runner, after wrong ones": {
    steps: () => [
      fails("npm test", 'npm error Missing script: "test"'),
      fails("cargo test", "error: could not find `Cargo.toml` in `/srv` or any parent directory"),
      works("go test ./...", "ok  \tshop\t0.01s"),
    ],
    title: "Use `go test` instead of `npm test`",
    also: ["playbook"],
  },
  "another script": {
    steps: () => [
      fails("npm test", 'npm error Missing script: "test"'),
      works("npm run"),
      works("npm run test:unit"),
    ],
    title: "Use `npm run test:unit` instead of `npm test`",
    doomed: ["npm t"],
    fine: ["npm run test:unit"],
  },
  "a module system": {
    steps: () => [
      fails(
        "node tool.js",
        "ReferenceError: require is not defined in ES module scope, you can use import instead",
      ),
      works("mv tool.js tool.cjs"),
      works("node tool.cjs"),
    ],
    title: "Use `node tool.cjs` instead of `node tool.js`",
  },
  "a folder": {
    steps: () => [
      fails("cargo build", "error: could not find `Cargo.toml` in `/srv` or any parent directory"),
      works("cd engine && cargo build"),
    ],
    title: "Run `cargo build` from the folder `engine`",
    doomed: ["cargo build"],
    fine: ["cd engine && cargo build --release"],
  },
  "a folder, and not the option that came with it": {
    steps: () => [
      fails("cargo build", "error: could not find `Cargo.toml` in `/srv` or any parent directory"),
      works("cd engine && cargo build --release"),
    ],
    title: "Run `cargo build` from the folder `engine`",
  },
  "a failure behind a pipe": {
    steps: (n) => [
      works(
        `cargo test -p shop-core case${n} 2>&1 | tail -5`,
        "error: package ID specification `shop-core` did not match any packages",
      ),
      works(`cargo test -p core case${n} 2>&1 | tail -5`, "test result: ok. 1 passed; 0 failed"),
    ],
    title: "Run `cargo test` with `core` instead of `shop-core`",
    doomed: ["cargo test -p shop-core"],
    fine: ["cargo test -p core"],
  },
  "a platform": {
    steps: (n) => [
      fails(
        `docker build -t app:${n} .`,
        "ERROR: failed to solve: no match for platform in manifest: not found",
      ),
      works(`docker build --platform=linux/amd64 -t app:${n} .`),
    ],
    title: "Run `docker build` with `--platform linux/amd64`",
    fine: ["docker build --platform linux/amd64 .", "docker ps"],
  },
  "a tool's parameter": {
    steps: (n) => [
      fails(tool("query_orders", { customer: `c${n}` }), `Error: region is required to look up c${n}`),
      works(tool("query_orders", { customer: `c${n}`, region: "eu" })),
    ],
    title: "Call `query_orders` with `region=eu`",
    doomed: [tool("query_orders", { customer: "c9" })],
    fine: [tool("query_orders", { customer: "c9", region: "us" })],
  },
  "a parameter's notation": {
    steps: (n) => [
      fails(
        tool("click", { selector: n === 1 ? "#buy" : "#cart" }),
        `Error: unable to locate element ${n === 1 ? "#buy" : "#cart"}`,
      ),
      works(tool("click", { selector: `//main/button[${n}]` })),
    ],
    title: "Call `click` with `selector=//…`",
    fine: [tool("click", { selector: "//a" })],
  },
  "a tool that prepares": {
    steps: (n) => [
      fails(tool("deploy", { service: `api${n}` }), "Error: 401 session expired"),
      works(tool("get_status", {})),
      works(tool("login", { method: "sso" })),
      works(tool("deploy", { service: `api${n}` })),
    ],
    title: "Call `login method=sso` before `deploy`",
  },
  "another tool": {
    steps: (n) => [
      fails(tool("http_get", { url: `https://example.test/${n}` }), "Error: this page needs JavaScript"),
      works(tool("browser_open", { url: `https://example.test/${n}` })),
    ],
    title: "Use `browser_open` instead of `http_get`",
  },
};

/** These are not known to be harmless, so they serve only once they are approved. */
const WAITING = [
  "a flag",
  "a flag's value",
  "a step that the error doesn't name",
  "a pull before a push",
  "a module system",
  "a platform",
  "a tool that prepares",
  "another tool",
];

test.each(Object.entries(FIXES))(
  "two sessions teach %s",
  async (name, { steps, title, also = [], doomed = [], fine = [] }) => {
    const memory = await openMemory({ project: "shop" });
    // Only a verdict proves a fix for a tool that is no shell.
    const outcome = steps(1)[0].tool === "shell" ? "unknown" : "succeeded";
    await recordSessions(memory, [steps(1)], { outcome });
    expect((await memory.call("memory_consolidate", {})).created).toEqual([]);
    await recordSessions(memory, [steps(2)], { outcome });
    const { created } = await memory.call("memory_consolidate", {});
    expect(created.map((lesson) => lesson.title)).toContainEqual(
      typeof title === "string" ? title : expect.stringMatching(title),
    );
    expect(created.map(({ kind }) => kind).sort()).toEqual(["playbook", ...also]);
    const waiting = created.filter(({ kind, status }) => kind === "playbook" && status !== "canary");
    expect(waiting.map(({ flags }) => flags[0]?.code)).toEqual(WAITING.includes(name) ? ["harm"] : []);
    for (const { id } of waiting) await memory.lessonApprove({ id });

    const query = steps(3)[0].output;
    expect((await memory.call("playbook_recall", { query })).applicable[0]?.title).toMatch(title);
    expect((await memory.call("playbook_recall", { query, project: "blog" })).applicable).toEqual([]);
    for (const call of [...doomed, ...fine]) {
      const { cautions } = await memory.call("action_check", asCall(call));
      expect({ call, cautions: cautions.length }).toEqual({ call, cautions: Number(doomed.includes(call)) });
    }
  },
);

test("a copy is advised only where it would overwrite nothing", async () => {
  const memory = await openMemory({ project: "shop" });
  const steps = [fails("pytest", "KeyError: 'API_KEY'"), works("cp .env.example .env"), works("pytest")];
  await recordSessions(memory, [steps, steps]);
  await memory.memoryConsolidate();
  const offered = async (isThere: true | null) =>
    (await memory.playbookRecall({ query: steps[0].output, environment: { "file..env": isThere } }))
      .applicable;
  expect(await offered(null)).toHaveLength(1);
  expect(await offered(true)).toEqual([]);
});

test("a lone backtick in an error doesn't garble the commands that a lesson quotes", async () => {
  const memory = await openMemory({ project: "shop" });
  const steps = [
    fails(
      "cc main.c",
      "main.c:(.text+0x1d): undefined reference to `sqrt'\ncollect2: error: ld returned 1 exit status",
    ),
    works("cc main.c -lm"),
  ];
  await recordSessions(memory, [steps, steps]);
  const [lesson] = (await memory.memoryConsolidate()).created;
  expect(lesson.symptom).toMatch(/^`cc[^`]*` fails with: [^`]*undefined reference to 'sqrt'$/);
});

test("a lesson about a folder holds neither one machine's path nor one task's files", async () => {
  const memory = await openMemory({ project: "shop" });
  const steps = [
    fails("git add src/a.rs src/b.rs", "fatal: pathspec 'src/a.rs' did not match any files"),
    works("cd /home/ann/shop && git add src/a.rs src/b.rs"),
  ];
  await recordSessions(memory, [steps, steps]);
  expect((await memory.memoryConsolidate()).created).toMatchObject([
    { steps: ["Run it from the folder `shop`: `cd <path>/shop && git add <path>`."] },
  ]);
});

test("a taboo gives its cause once", async () => {
  const memory = await openMemory({ project: "shop" });
  const steps = [fails("tokei src", "sh: tokei: command not found")];
  await recordSessions(memory, [steps, steps, steps]);
  const [lesson] = (await memory.memoryConsolidate()).created;
  expect([lesson.title, lesson.root_cause]).toEqual(["Avoid `tokei`: it is not available", undefined]);
});
