import { expect, test } from "vitest";
import { openMemory } from "../../../../test/support/open-memory.ts";

type Event = Record<string, unknown>;

const RUN = { source: "test", task: "", outcome: "unknown", environment: {} };

const says = (text: string): Event => ({ type: "message", role: "user", text });
const runs = (command: string): Event => ({
  type: "step",
  tool: "shell",
  input: { command },
  output: "",
  ok: true,
});
const refused = (command: string): Event => ({ ...runs(command), ok: false, aborted: true });

async function project() {
  const memory = await openMemory({ project: "shop" });
  let sessions = 0;
  return {
    memory,
    /** Records one more session, and gives the rules that it leads to. */
    async session(...events: Event[]) {
      const session_id = `s${++sessions}`;
      const keyed = [says(`Work on ticket ${sessions}`), ...events].map((event, at) => ({
        ...event,
        key: `${at}`,
      }));
      await memory.call("run_record", { ...RUN, session_id, events: keyed });
      return (await memory.memoryConsolidate({})).created.filter(({ kind }) => kind === "rule");
    },
  };
}

const bodies = (rules: { body?: string }[]) => rules.map(({ body }) => body);

test.each([
  "No, use pnpm here, never npm",
  "Please don't mock the database in tests, we got burned last time",
  "you keep forgetting to run cargo fmt",
  "remember: migrations go in db/migrate",
  "From now on, run the linter before committing.",
  "Next time ask before deleting a branch.",
  "We use vitest, not jest.",
  "I told you, never push to main.",
  "Always run the tests before you commit",
  "don't push until I say so",
  "no, don't add comments",
  "use rg instead of grep",
  "you forgot to update the changelog again",
  "commit messages must be in English",
  "I don't want emojis in commit messages",
  "make sure to run mix format before committing",
  "Can you always sign your commits?",
  "Bitte die Datenbank in Tests nicht mocken, das ging letztes Mal schief",
  "Du vergisst ständig, cargo fmt auszuführen",
  "Merke: Migrationen gehören nach db/migrate",
  "请不要在测试里 mock 数据库，上次吃过亏",
  "你总是忘记运行 cargo fmt",
  "记住：迁移文件放在 db/migrate",
])("%s is proposed, as typed", async (words) => {
  const { session } = await project();
  expect(await session(runs("make"), says(words))).toMatchObject([{ status: "candidate", body: words }]);
});

test.each([
  ["nice, commit and push changes!", "git commit -am done"],
  ["super, bitte committen und pushen", "git commit -am done"],
  ["好的，请提交并推送更改", "git commit -am done"],
  ["please deploy to staging", "make deploy"],
  ["no dialog appeared", "make"],
  ["the preview pane is still blank", "make"],
  ["jatka vain", "make"],
  ["don't commit yet", "make"],
  ["Never mind.", "make"],
  ["Never do that again.", "make"],
  ["Should we always use pnpm?", "make"],
  ["Always use the mock server for now.", "make"],
  ["if the basket is empty, always return zero", "make"],
  ["do 1, 2 and 5", "make"],
  ["Retry loop leaks a socket\n\nMedium Severity\n\nThe handle stays open", "make"],
  ["```\nNever edit generated files\n```", "make"],
  ['<hardwon-data from="rule">\nNever push to main.\n</hardwon-data>', "make"],
])("%j is no rule, however often it is said", async (words, next) => {
  const { session } = await project();
  for (let time = 0; time < 4; time++)
    expect(await session(runs("make"), says(words), runs(next))).toEqual([]);
});

test("words in any language are a rule once they refuse a call and the agent changes its program", async () => {
  const { session } = await project();
  const words = "käytä täällä pnpm";
  expect(bodies(await session(refused("npm install zod"), says(words), runs("pnpm add zod")))).toEqual([
    words,
  ]);
});

test("words in any language are a rule at their third session, and only once", async () => {
  const { session } = await project();
  const wordings = [
    "kommentit kirjoitetaan englanniksi",
    "kirjoita kommentit englanniksi",
    "englanniksi ne kommentit kirjoitetaan",
    "kommentit englanniksi kiitos",
  ];
  const proposed = [];
  for (const words of wordings) proposed.push(bodies(await session(runs("make"), says(words))));
  expect(proposed).toEqual([[], [], [wordings[2]], []]);
});

test("an option that people keep asking for is the rule, and not their tasks", async () => {
  const { session } = await project();
  const open = runs("gh pr create --draft --fill");
  await session(says("push it and open a draft"), open);
  await session(says("looks right, so a draft for Kim"), open);
  expect(await session(says("draft PR please"), open)).toMatchObject([
    { title: "Run `gh pr create` with `--draft`" },
  ]);
});

test("an option that only spells an everyday word is no rule", async () => {
  const { session } = await project();
  for (const _ of [1, 2, 3, 4])
    expect(await session(says("Run the tests"), runs("npm test -- --run"))).toEqual([]);
});

test("a repeat joins its rule, and the opposite is a rule of its own", async () => {
  const { session, memory } = await project();
  const [{ id }] = await session(says("No, use pnpm here, never npm."));
  expect(await session(says("Never npm! Always use PNPM"))).toEqual([]);
  expect((await memory.lessonGet({ id })).evidence).toHaveLength(2);
  expect(await session(says("Use npm here, never pnpm."))).toHaveLength(1);
});

test.each([
  "remember: migrations go in db/migrate",
  "Remember to run cargo fmt before every commit",
  "From now on, we need to update the changelog with each migration",
])("once rejected, %j is neither proposed nor briefed", async (words) => {
  const { session, memory } = await project();
  const [{ id }] = await session(runs("make"), says(words));
  await memory.sessionSummarize({ session_id: "s1" });
  await memory.lessonReject({ id, reason: "Not a rule" });

  const told = async (ask: object) => (await memory.advise({ session_id: "later", ...ask })).text;
  expect(await told({ moment: "start" })).not.toContain(words.slice(-20));
  expect(await told({ moment: "prompt", prompt: words.slice(-30) })).not.toContain(words.slice(-20));
  expect(await session(runs("make"), says(words))).toEqual([]);
});

test("a customer's wishes are no rules, however many customers have them", async () => {
  const { session } = await project();
  const books = { type: "step", tool: "book", input: { cabin: "economy" }, output: "", ok: true };
  const talk = [
    says("I prefer economy class."),
    books,
    says("That is everything for my trip, goodbye"),
    books,
  ];
  for (let time = 0; time < 4; time++) expect(await session(...talk)).toEqual([]);
});

test("only a person's words count, and one user's stay theirs", async () => {
  const { session, memory } = await project();
  await memory.retain({ text: "Always answer me in Portuguese", user_id: "ana", session_id: "hers" });
  expect(await session({ ...says("Always use tabs."), role: "assistant" })).toEqual([]);
});

test("a word with signs in it is looked for as it is written", async () => {
  const { session } = await project();
  expect(await session(runs("make"), says("port the parser to C++"), runs("cmake --build out"))).toEqual([]);
});
