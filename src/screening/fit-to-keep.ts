import { cleanText } from "../core/clean-text.ts";
import { withoutFrames } from "./frame.ts";
import { maskSecrets } from "./mask-secrets.ts";
import { withoutPrivate } from "./without-private.ts";

/** Masking reads this far past each cut, which is further than a secret reaches. */
const MARGIN = 8000;

/** The text cleaned, masked and without Hardwon's own frames. Of a longer one, its start and its end. */
export function fitToKeep(whole: string, longest: number): string {
  // A cut could part a private passage from its tags.
  const text = withoutPrivate(whole);
  const screen = (part: string): string => maskSecrets(withoutFrames(cleanText(part))).trim();
  const half = Math.floor(longest / 2);
  if (text.length <= longest) return screen(text);
  const head = screen(text.slice(0, half + MARGIN)).slice(0, half);
  const tail = screen(text.slice(-half - MARGIN)).slice(-half);
  return `${head}\n[about ${text.length - longest} characters left out]\n${tail}`.toWellFormed();
}
