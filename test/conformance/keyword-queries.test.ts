import fc from "fast-check";
import { expect, test } from "vitest";
import { searchTermsOf } from "../../src/text/terms.ts";
import { anyTextOf, seeded } from "../support/any-text.ts";
import { EACH_DATABASE } from "../support/new-store.ts";
import { openMemory } from "../support/open-memory.ts";

const anyText = fc.oneof(
  anyTextOf(`AND OR NOT NEAR NEAR/2 " ' * :* ^ - + & | ! <-> ( ) { } , : ; % _ \\ $1 ? NULL tokens: rowid the who
    cache getUser v1.2 C++ é İ ß 東京 데이터 база 🚀`),
  fc.string({ unit: "grapheme" }),
  fc.string({ unit: "binary" }),
);

/** More than one block, so that SQLite looks the text up in FTS5 as well as among the latest entries. */
const FILLER = Array.from({ length: 128 }, () => ({ role: "user", content: "zzfiller" }));

test.each(EACH_DATABASE)(
  "%s takes any text as a query, and a text with a word in it finds itself",
  async (_, newDatabase) => {
    const memory = await openMemory({ db: await newDatabase() });
    let batches = 0;
    await fc.assert(
      fc.asyncProperty(fc.array(anyText, { minLength: 20, maxLength: 20 }), async (texts) => {
        const user_id = `user ${batches++}`;
        const messages = texts.map((text) => ({ role: "user", content: `${text} .` }));
        const { memories } = await memory.retain({ messages, user_id, infer: false });
        if (batches % 2 === 0) await memory.retain({ messages: FILLER, infer: false });
        for (const { id, text } of memories) {
          const { results } = await memory.recall({ query: text, user_id, limit: 20 });
          if (searchTermsOf(text).length > 0)
            expect(
              results.map((result) => result.id),
              text,
            ).toContain(id);
        }
      }),
      seeded(6),
    );
  },
);

test.each(EACH_DATABASE)("%s matches a query of common words as it was typed", async (_, newDatabase) => {
  const memory = await openMemory({ db: await newDatabase() });
  const texts = [
    "The build won’t start",
    "We won the tender",
    "Hamlet: To be, or not to be?",
    "I can't log in",
  ];
  for (const text of texts) await memory.retain({ text, infer: false, user_id: "ada" });
  await memory.retain({ text: "It won't rain", infer: false, user_id: "bob" });
  const found = async (query) =>
    (await memory.recall({ query, user_id: "ada" })).results.map(({ text }) => text);

  expect(await found("won't")).toEqual([texts[0]]);
  expect(await found("to be or not to be")).toEqual([texts[2]]);
  expect(await found("can")).toEqual([]);
});
