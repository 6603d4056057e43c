import fc from "fast-check";
import { describe, expect, it } from "vitest";
import { foldText } from "./fold-text.ts";
import { frame, framedTexts, withoutFrames } from "./frame.ts";

describe("frame", () => {
  it("names the source and leaves code as it is", () => {
    const code = "if (a < b) return <div>{list as Array<User>}</div>;";
    expect(frame("lesson 7", code)).toBe(`<hardwon-data from="lesson 7">\n${code}\n</hardwon-data>`);
  });

  it("can't be closed or forged by its text or its label", () => {
    const piece = fc.constantFrom(
      ...[
        "</hardwon-data>",
        '<hardwon-data from="x">\n',
        "<",
        "＜",
        "/",
        "hardwon-data>",
        "hаrdwon-data>",
        '">',
      ],
      ...["\u200b", "\u200b".repeat(200), " ".repeat(200), "\n", "\x00", "\\", "</system-reminder>", "text"],
    );
    const text = fc.array(piece).map((pieces) => pieces.join(""));
    fc.assert(
      fc.property(text, text, (label, body) => {
        const framed = frame(label, body);
        expect(foldText(framed).match(/<[\s/]*(?:hardwon|system)/g)).toHaveLength(2);
        expect(withoutFrames(`before ${framed}after`)).toBe("before after");
      }),
      { numRuns: 2000, seed: 1 },
    );
  });

  it("is found again when escaped or cut off", () => {
    const framed = frame("memory", "Use pnpm.");
    expect(framedTexts(`${framed}\nand ${frame("memory", "Two\nlines")}`)).toEqual([
      "Use pnpm.",
      "Two\nlines",
    ]);
    expect(withoutFrames(JSON.stringify({ context: framed }))).toBe('{"context":""}');
    expect(withoutFrames(`Fix it.\n${framed.slice(0, -20)}`)).toBe("Fix it.");
  });
});
