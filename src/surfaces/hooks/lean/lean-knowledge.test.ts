import { expect, onTestFinished, test } from "vitest";
import { project, workplace } from "../../../../test/hooks/agent-session.ts";
import { openMemory } from "../../../../test/support/open-memory.ts";
import { openLean } from "../../../adapters/db/sqlite/lean-store.ts";
import { identify } from "../../../adapters/environment/local-workspaces.ts";
import { adviseInTurn, asksAt, type Moment } from "../../../advice/index.ts";
import { leanKnowledge } from "./lean-knowledge.ts";

const WRITTEN = [
  ["rule", "Use `pnpm`, not `npm`.", "file.build.js exists"],
  ["rule", "Run `make fw` only with `BOARD=rev2`.", "project = acme/firmware"],
  ["taboo", "Never run `python3 -m pytest --forked`.", "git.branch = main"],
  ["taboo", "Never run `./release.sh`.", "tool.git exists"],
  ["taboo", "Never run `git push --force`.", "git.branch = release"],
  ["playbook", "When port 3000 is already in use, stop the dev server", "file.src/cart.js exists"],
] as const;
const COMMANDS = [
  "npm i",
  "cd x && make fw",
  "make fw BOARD=rev2",
  "py.test --forked",
  "bash release.sh",
  "git push --force",
  "yarn",
  "ls",
];
const ERRORS = ["Error: listen EADDRINUSE: address already in use :::3000", "Segmentation fault"];

test.each(["solo", "team"] as const)(
  "the lean reader answers as the operations do, under %s",
  async (policy) => {
    const { db, folder } = workplace();
    const memory = await openMemory({ db, cwd: folder, policy });
    const author = await openMemory({ db, cwd: folder, role: "agent" });
    for (const [kind, title, must] of WRITTEN) {
      const preconditions = { must, must_not: [], typical_env: "a checkout" };
      await memory.lessonApprove({
        id: (await author.lessonPropose({ kind, title, body: title, preconditions })).id,
      });
    }
    const lastYear = await openMemory({ db, cwd: folder, now: () => new Date(Date.now() - 4e10) });
    const lapsing = {
      kind: "rule",
      title: "Never run `yarn`.",
      body: "It hangs.",
      lifetime_days: 1,
    } as const;
    await author.codeChangeRecord({
      files: ["src/cart.js"],
      intent: "Round once",
      constraints: ["Round last"],
    });
    await memory.retain({ text: "We still need to rotate the certificate.", session_id: "old" });
    await memory.sessionSummarize({ session_id: "old" });
    await memory.retain({ text: "Remember that staging listens on 5433." });
    const steps = [{ tool: "shell", input: { command: "make lint" }, ok: true }];
    for (const session_id of ["first", "second"])
      await memory.trajectoryRecord({ session_id, task: "Tidy the footer", steps, outcome: "unknown" });
    await memory.memoryConsolidate({});
    await lastYear.lessonApprove({ id: (await author.lessonPropose(lapsing)).id });

    const store = openLean(db, "local") ?? expect.fail("The store is not in today's format.");
    onTestFinished(() => store.close());
    const occasions = new Set<string>();

    for (const [index, cwd] of [
      folder,
      `${folder}/src`,
      folder,
      folder,
      project("website").folder,
    ].entries()) {
      const session_id = `session-${index}`;
      const whereabouts = { session_id, cwd, identity: await identify(cwd, { filesOnly: true }) };
      async function bothSay(moment: Moment): Promise<string[]> {
        const listener = { told: [] };
        const { guidance: answers } = await adviseInTurn(
          leanKnowledge(store, whereabouts, {}),
          asksAt(moment, listener),
        );
        const { guidance = [] } = await memory.advise({
          ...moment,
          session_id,
          cwd,
          listener,
          dry_run: true,
        });
        expect(answers.map(({ environment, ...rest }) => rest)).toEqual(
          guidance.map(({ environment, ...rest }) => rest),
        );
        for (const { occasion, items } of answers)
          for (const { kind } of items) occasions.add(`${occasion} ${kind}`);
        return answers.flatMap(({ items }) => items.map(({ id }) => id));
      }

      await bothSay({ moment: "start" });
      await bothSay({ moment: "prompt", prompt: "Which port is staging on?" });
      for (const prompt of ["Stop the dev server on port 3000", "Should I use pnpm or npm?", "Hello"])
        await bothSay({ moment: "prompt", prompt });
      await bothSay({ moment: "before_call", tool: "Edit", input: { file_path: "src/cart.js" } });
      for (const command of COMMANDS) {
        const call = { tool: "shell", input: { command } };
        const said = await bothSay({ moment: "before_call", ...call });
        expect(said).toEqual(
          (await memory.actionCheck({ ...call, session_id, cwd })).cautions.map(({ id }) => id),
        );
      }
      for (const query of ERRORS) {
        const said = await bothSay({
          moment: "after_call",
          tool: "shell",
          input: { command: "npm start" },
          output: query,
          ok: false,
        });
        expect(said).toEqual(
          (await memory.playbookRecall({ query, limit: 1, session_id, cwd })).applicable.map(({ id }) => id),
        );
      }
    }
    const expected = [
      "briefing lesson",
      "briefing open_item",
      "briefing know_how",
      "briefing recap",
      "prompt memory",
      "prompt lesson",
      "caution lesson",
      "edit change",
      ...(policy === "solo" ? ["failure lesson"] : []),
    ];
    expect([...occasions]).toEqual(expect.arrayContaining(expected));
  },
);
