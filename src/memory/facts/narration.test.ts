import { expect, test } from "vitest";
import { drawFacts } from "./draw-facts.ts";

const inReply = (text: string) =>
  drawFacts(text, { speaker: null, narration: true }).map(({ value }) => value);

test.each([
  "So the timeout is 5 s.",
  "`cache.mode` is `lazy`.",
  "The flag is False.",
  "The default is 12.",
  "Sum is 7.",
  "Line 40 is indented with 8 spaces.",
  "The patch works for the failing case.",
])("an assistant that traces code states nothing with %j", (text) => {
  expect(drawFacts(text)).not.toEqual([]);
  expect(inReply(text)).toEqual([]);
});

test.each([
  ["The API port is 9090.", "9090"],
  ["Billing runs on Postgres 16.", "Postgres 16"],
  ["The request timeout is `30s`.", "30s"],
])("an assistant's %j lasts", (text, value) => {
  expect(inReply(text)).toEqual([value]);
});
