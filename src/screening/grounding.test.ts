import { describe, expect, it } from "vitest";
import { findQuote } from "./grounding.ts";

const SOURCE = "🎉 We’re moving to  PostgreSQL —\nAna said “by Friday”, at the café.";

describe("findQuote", () => {
  it.each([
    ["we're moving to PostgreSQL - Ana", "We’re moving to  PostgreSQL —\nAna"],
    ['said "by Friday"', "said “by Friday”"],
    ['"...at the cafe\u0301."', "at the café."],
  ])("finds %j as the source has it", (quote, verbatim) => {
    expect(findQuote(SOURCE, quote)).toBe(verbatim);
  });

  it.each(["moving to MySQL", "moving ... Friday", "", " ", '"'])("does not find %j", (quote) => {
    expect(findQuote(SOURCE, quote)).toBeUndefined();
  });
});
