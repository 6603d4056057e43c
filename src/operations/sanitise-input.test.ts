import { describe, expect, it } from "vitest";
import { MASK } from "../screening/mask-secrets.ts";
import { INPUT_LIMITS, sanitiseInput } from "./sanitise-input.ts";

const TOKEN = ["ghp", "k3J9xQ2mV8bN5cL1pR7tYw4Zs6Hd0Fg2Ae8U"].join("_");
const sanitise = (input) => sanitiseInput(input, { mask: true });

describe("sanitiseInput", () => {
  it("cleans before it masks, so that a colour code can't split a secret", () => {
    expect(sanitise({ text: `a\0\ud800 ${TOKEN.replace("_", "\x1b[0m_")}`, metadata: { "k\0": 1 } })).toEqual(
      {
        text: `a\ufffd ${MASK}`,
        metadata: { k: 1 },
      },
    );
  });

  it("keeps identifiers at the top level only", () => {
    const given = { user_id: TOKEN, paths: [TOKEN], metadata: { user_id: TOKEN } };
    expect(sanitise(given)).toEqual({ ...given, metadata: { user_id: MASK } });
  });

  it("masks structured facts, unless masking is off", () => {
    const facts = [{ entity: "db", predicate: "password", value: "swordfish" }];
    expect(sanitise({ facts })).toEqual({ facts: [{ ...facts[0], value: MASK }] });
    expect(sanitiseInput({ facts }, { mask: false })).toEqual({ facts });
  });

  it("keeps both values when two keys are masked alike", () => {
    const { metadata } = sanitise({ metadata: { [TOKEN]: 1, [`${TOKEN}b`]: 2 } });
    expect(Object.values(metadata as object)).toEqual([1, 2]);
    expect(JSON.stringify(metadata)).not.toContain(TOKEN);
  });

  it("gives plain data", () => {
    const shared = { n: 1 };
    const hostile = JSON.parse('{"__proto__":{"admin":true}}');
    expect(sanitise({ at: new Date(0), gone: undefined, twice: [shared, shared], hostile })).toStrictEqual({
      at: "1970-01-01T00:00:00.000Z",
      twice: [shared, shared],
      hostile: {},
    });
  });

  const cycle: Record<string, unknown> = {};
  cycle.self = cycle;
  const deep = Array.from({ length: 100_000 }).reduce((inner) => [inner], 0);

  it.each(
    [
      ["invalid_input", "metadata.self contains itself", cycle],
      ["invalid_input", "metadata.list[1] is a bigint", { list: [1, 2n] }],
      ["invalid_input", "metadata.run is a function", { run: () => 1 }],
      ["invalid_input", "metadata.at is an invalid date", { at: new Date("never") }],
      ["too_large", "levels of nesting", deep],
      ["too_large", "values in one call", new Array(2 ** 31)],
      ["too_large", "characters in one text", "x".repeat(INPUT_LIMITS.textCharacters + 1)],
    ].map(([code, message, metadata]) => ({ code, message, input: () => ({ metadata }) })),
  )("answers $code: $message", ({ code, message, input }) => {
    expect(() => sanitise(input())).toThrow(
      expect.objectContaining({ code, message: expect.stringContaining(String(message)) }),
    );
  });
});
