import fc from "fast-check";

const FUZZ_SECONDS = Number(process.env.FUZZ_SECONDS);

/** The same cases on every run. With `FUZZ_SECONDS` set, fresh ones for that long instead. */
export function seeded(numRuns: number): fc.Parameters<unknown> {
  if (!FUZZ_SECONDS) return { seed: 20_260_101, numRuns };
  return { numRuns: Number.MAX_SAFE_INTEGER, interruptAfterTimeLimit: FUZZ_SECONDS * 1000 };
}

/** A parser's own words in any order, which reach far deeper than random characters do, with a few of those too. */
export function anyTextOf(words: string, most = 12): fc.Arbitrary<string> {
  const piece = fc.oneof(
    { weight: 20, arbitrary: fc.constantFrom(...words.split(/\s+/)) },
    { weight: 1, arbitrary: fc.string({ unit: "binary", maxLength: 3 }) },
  );
  const gap = fc.constantFrom(" ", " ", " ", " ", " ", "", "", "", "\n");
  return fc
    .array(fc.tuple(piece, gap), { maxLength: most, size: "max" })
    .map((pieces) => pieces.flat().slice(0, -1).join(""));
}
