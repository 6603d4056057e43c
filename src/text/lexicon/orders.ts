// The small words by which people give orders, in the languages that they most often type. Each list is a pattern.

/** Latin and Cyrillic. Other scripts put no space round a word, so their phrases are found anywhere. */
const LETTER = "[a-zà-öø-ÿā-žа-яёіїєґ]";
const UNSPACED = /[\u3040-\ud7af]/;

/** Finds any of the phrases, which are patterns parted by commas, as whole words. */
export function anyPhrase(list: string): RegExp {
  const phrases = list.split(",").map((phrase) => phrase.trim());
  const spaced = phrases.filter((phrase) => !UNSPACED.test(phrase));
  const unspaced = phrases.filter((phrase) => UNSPACED.test(phrase));
  return new RegExp([`(?<!${LETTER})(?:${spaced.join("|")})(?!${LETTER})`, ...unspaced].join("|"), "i");
}

/** Rules out what follows, in a language other than English. */
export const RULES_OUT =
  anyPhrase(`nie, niemals, nicht, kein(?:e|en)?, (?:an)?statt, jamais, pas, au lieu de, plutôt que,
  nunca, jamás, no (?:uses|usar|utilices|ejecutes|hagas), en (?:vez|lugar) de, não, em vez de, mai, non (?:usare|fare),
  invece di, nooit, niet, nigdy, zamiast, никогда, ніколи, не, вместо, замість, 不要, 不用, 不准, 不许, 不是, (?<![特分区类级识])别, 禁止, 절대`);

/** Rules out what it follows, as in "npm は使わないで". */
export const RULES_OUT_BEFORE =
  /^\s*(?:(?:bitte |hier )?(?:nicht|nie|niemals)\b|[はを]?(?:絶対に?)?(?:使わない|使用しない|実行しない|禁止|ではなく|じゃなく)|[은는을를]?\s?(?:절대 )?(?:쓰지|사용하지|말고|대신))/i;

/** Recommends what follows, in a language other than English. */
export const RECOMMENDS =
  anyPhrase(`(?:be)?nutze?, verwende, nimm, immer, sondern, utilisez?, toujours, usa, utiliza, siempre,
  sempre, gebruik, altijd, używaj, zawsze, используй(?:те)?, всегда, 用`);

/** An English prohibition that opens its clause, as an order does and a report ("it does not build") doesn't. */
export const PROHIBITS =
  /(?:^|[,;:(–—-] ?|\b(?:and|but|so|please|pls|just|we|you|should|must|let's|to) )(?:never(?! mind)|don'?t(?! (?:think|know|see|have|need|worry|understand|get|care|mind)\b)|do not|avoid|stop \w+ing|no more)\b|, not \S|\b(?:instead of|rather than|let's not|(?:should|must)(?:n't| not) (?:use|run))\b/i;

/** Sounds like a prohibition, and asks for the thing. */
export const REMINDS =
  anyPhrase(`(?:don'?t|do not|never|stop) (?:forget(?:ting)?|skip(?:ping)?), vergiss (?:bitte )?(?:nicht|nie),
  nicht vergessen, n'oubliez? (?:pas|jamais), no (?:te )?olvides, não (?:se )?esqueça, non dimenticare, vergeet niet,
  не забывай(?:те)?, не забудь(?:те)?, 别忘, 不要忘, 忘れないで, 忘れずに, 잊지 마`);

/** Limits an order to the moment. */
export const FOR_NOW =
  anyPhrase(`for now, right now, this time, this once, today, tonight, yet, for the moment,
  until(?! (?:I|you're|you are) (?:say|ask|tell|told)),
  (?:for|in|on|during) this (?:task|one|PR|change|commit|session|run|step|file|function|case|test|ticket|issue|branch),
  noch nicht, erst ?mal, vorerst, diesmal, heute, pas encore, pour l'instant, pour le moment, cette fois, todavía, aún no,
  por ahora, esta vez, ainda não, por enquanto, per ora, non ancora, nog niet, пока, сейчас, 暂时, 先不, 先别, 这次, 今回, まだ,
  とりあえず, 아직, 일단, 이번`);
