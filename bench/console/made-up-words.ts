const SYLLABLES = "ba de fi go ku la me ni po ru sa te vi wo zu".split(" ");

export type Words = (amount: number) => string;

/** Made-up words, the same in every run, a few of them common and most of them rare. */
export function madeUpWords(): Words {
  let state = 1;
  function word(): string {
    state = (state * 48_271) % 2_147_483_647;
    return wordAt(Math.floor(50_000 ** (state / 2_147_483_647)));
  }
  return (amount) => Array.from({ length: amount }, word).join(" ");
}

/** A different word for each rank. */
export function wordAt(rank: number): string {
  return [...(rank + SYLLABLES.length).toString(SYLLABLES.length)]
    .map((digit) => SYLLABLES[Number.parseInt(digit, SYLLABLES.length)])
    .join("");
}
