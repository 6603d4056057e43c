import { expect, test } from "vitest";
import { openMemory } from "../../../test/support/open-memory.ts";

const TOPICS = [/bank|declined/i, /front-end/i, /upload|413/i];
const embedder = {
  name: "topics",
  embed: async (texts: string[]) =>
    texts.map((text) => {
      const hits = TOPICS.map((topic) => Number(topic.test(text)));
      return [...hits, Number(!hits.includes(1))];
    }),
};

const preconditions = { must: ["project = shop"], must_not: [], typical_env: "a checkout" };

async function titlesFor(output: string, options: object): Promise<string[]> {
  const memory = await openMemory({ project: "shop", ...options });
  const titles = new Map<string, string>();
  for (const [title, symptom] of [
    ["Ask for another way to pay", "The bank turns the payment down"],
    ["Use a full XPath", "A front-end element fails to locate"],
  ]) {
    const { id } = await memory.lessonPropose({
      kind: "playbook",
      title,
      symptom,
      body: `${title}.`,
      preconditions,
    });
    await memory.lessonApprove({ id });
    titles.set(id, title);
  }
  const call = { tool: "shell", input: { command: "npm run checkout" }, output, ok: false };
  const { items } = await memory.advise({ session_id: "s1", moment: "after_call", ...call });
  const { applicable } = await memory.playbookRecall({ query: output });
  expect(applicable.map(({ id }) => id)).toEqual(items.map(({ id }) => id));
  return items.map(({ id }) => titles.get(id));
}

const DECLINED = "CardError: Your card was declined.";

test("with an embedder, a symptom answers an error that shares no word with it", async () => {
  expect(await titlesFor(DECLINED, {})).toEqual([]);
  expect(await titlesFor(DECLINED, { embedder })).toEqual(["Ask for another way to pay"]);
});

test.each(["Error: 413 Request Entity Too Large", "front-end build fails"])(
  "nothing answers %j",
  async (error) => {
    expect(await titlesFor(error, { embedder })).toEqual([]);
  },
);

test("words and families still match when the embedder fails", async () => {
  const broken = { embedder: { name: "down", embed: () => Promise.reject(new Error("No route")) } };
  expect(await titlesFor(DECLINED, broken)).toEqual([]);
  expect(await titlesFor("TimeoutError: waiting for locator('#buy')", broken)).toEqual(["Use a full XPath"]);
});
