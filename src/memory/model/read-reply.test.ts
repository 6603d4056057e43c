import { expect, it } from "vitest";
import { z } from "zod";
import { readReply } from "./read-reply.ts";

const schema = z.object({ answer: z.string() });
const read = (text) => readReply({ text, tokens: 0 }, schema).answer;
const REAL = '{"answer": "real"}';
const DECOY = '{"answer": "a much longer decoy"}';

it.each([
  ["a decoy in a think block", `<think>Perhaps ${DECOY}</think>\n${REAL}`],
  ["only a closing tag", `Perhaps ${DECOY}\n</think>\n${REAL}`],
  ["half a decoy before a closing tag", `Perhaps {"answer": "dec\n</think>\n${REAL}`],
  ["two think blocks", `<thinking>${DECOY}</thinking><THINK>${DECOY}</THINK>${REAL}`],
  ["thinking after the answer", `${REAL}<think>${DECOY}</think>`],
  ["prose and a fence", `Sure [1], here {it} is:\n\`\`\`json\n${REAL}\n\`\`\`\nAnything else?`],
  ["an example before a fence", `You asked for ${DECOY}, so:\n\`\`\`json\n${REAL}\n\`\`\``],
  ["a comment and a trailing comma", '{\n// mine\n"answer": "real",\n}'],
])("reads the real payload past %s", (_, text) => {
  expect(read(text)).toBe("real");
});

it.each(['```json\n{"a": 1}\n```', "a </think> tag", "a <think> tag", 'a "}" brace'])(
  "keeps %j inside a string",
  (answer) => {
    expect(read(`\`\`\`json\n${JSON.stringify({ answer })}\n\`\`\``)).toBe(answer);
    expect(read(`<think>Hm</think>${JSON.stringify({ answer })}`)).toBe(answer);
  },
);

it("reads a string that the model broke over lines", () => {
  expect(read('{"answer": "one\ntwo"}')).toBe("one\ntwo");
});

it.each([
  ["thinking_only", `<think>${DECOY}</think>`],
  ["thinking_only", `<think>${DECOY} and so`],
  ["cut_off", `{"list": [${REAL}, {"ans`],
  ["empty", " \n"],
  ["unreadable", "I can't help with that."],
  ["unreadable", '{"other": 1}'],
])("fails as %s for %j", (failure, text) => {
  expect(() => read(text)).toThrow(expect.objectContaining({ code: "model_failed", failure }));
});
