import type { ReactNode } from "react";
import { date, dateAndTime, keyed } from "./format.ts";

/** Stored text, with what it puts between backticks set as code. Nothing else in it has any effect. */
export function Prose({ text }: { text: string }): ReactNode {
  return keyed(text.split(/(?<!`)`([^`\n]+)`(?!`)/)).map(([key, part]) =>
    key % 2 === 1 ? <code key={key}>{part}</code> : part,
  );
}

/** Stored text, with each of the quotes marked where it first occurs. */
export function Highlighted({ text, quotes }: { text: string; quotes: readonly string[] }): ReactNode {
  const spans = quotes
    .map((quote) => ({ start: text.indexOf(quote), length: quote.length }))
    .filter(({ start, length }) => start >= 0 && length > 0)
    .sort((a, b) => a.start - b.start);
  const parts: ReactNode[] = [];
  let done = 0;
  for (const { start, length } of spans) {
    const [from, to] = [Math.max(start, done), start + length];
    if (to <= done) continue;
    parts.push(text.slice(done, from), <mark key={from}>{text.slice(from, to)}</mark>);
    done = to;
  }
  return [...parts, text.slice(done)];
}

export function Time({ at, exact = false }: { at: string; exact?: boolean }): ReactNode {
  return (
    <time dateTime={at} title={at}>
      {exact ? dateAndTime(at) : date(at)}
    </time>
  );
}
