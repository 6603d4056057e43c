import type { Precedent } from "../../core/records/precedent.ts";

const TOKEN = /[%@#$]?[\p{L}\d_]+|\s+|./gu;
const IS_WORD = /[\p{L}\d_]/u;
/** Left-out words with only the joints between them, as in `….…(…, …)`, are one gap. */
const GAPS = /…(?:[\s.,:/*&'-]*…|\(…?\)|\[…?\])+/g;

/**
 * The most typical of some precedents' lines, with `…` for each word that no more than half of their sessions have.
 * So `fmt.Errorf("open: %w", err)` and `fmt.Errorf("no user: %w", err)` give `fmt.Errorf("…: %w", err)`.
 * Undefined if the lines have no word in common.
 */
export function sharedForm<Each extends Precedent>(
  precedents: readonly Each[],
  linesOf: (precedent: Each) => string[],
): string | undefined {
  const lines = precedents.flatMap((each) =>
    linesOf(each).map((line) => ({ session: each.session_id, tokens: line.match(TOKEN) ?? [] })),
  );
  const holders = new Map<string, Set<string>>();
  for (const { session, tokens } of lines)
    for (const token of tokens) holders.set(token, (holders.get(token) ?? new Set()).add(session));
  const half = new Set(precedents.map(({ session_id }) => session_id)).size / 2;
  const isShared = (token: string): boolean => (holders.get(token)?.size ?? 0) > half;

  const forms = lines.map(({ session, tokens }) => ({
    session,
    text: withGaps(tokens.map((token) => (IS_WORD.test(token) && !isShared(token) ? "…" : token)).join("")),
    shared: new Set(tokens.filter((token) => IS_WORD.test(token) && isShared(token))).size,
  }));
  const fit = ({ text, shared }: (typeof forms)[number]): number =>
    shared * new Set(forms.flatMap((other) => (other.text === text ? other.session : []))).size;
  const [typical] = forms
    .filter(({ shared }) => shared > 0)
    .map((form) => ({ ...form, fit: fit(form) }))
    .sort((a, b) => b.fit - a.fit || a.text.length - b.text.length);
  return typical?.text;
}

/** A call that goes on in the next line is closed. */
function withGaps(line: string): string {
  const whole = line.replace(/\([^()]*,$/, "$& …)").replace(/\($/, "(…)");
  return whole
    .replace(GAPS, "…")
    .replace(GAPS, "…")
    .replace(/\s*[{;,]$/, "");
}
