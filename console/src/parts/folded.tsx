import { type ReactNode, useState } from "react";
import { count, keyed } from "./format.ts";

/** Less than this takes no more room than the button that would hide it. */
const WORTH_FOLDING = { lines: 3, characters: 160 };

interface FoldedProps {
  lines: readonly string[];
  matters(line: string, index: number): boolean;
  children(line: string): ReactNode;
}

/** Lines of text, with each longer stretch that doesn't matter behind a button. */
export function Folded({ lines, matters, children }: FoldedProps): ReactNode {
  const [unfolded, setUnfolded] = useState<number[]>([]);
  const stretches: { shown: boolean; lines: string[] }[] = [];
  for (const [index, line] of lines.entries()) {
    const [shown, last] = [matters(line, index), stretches.at(-1)];
    if (last?.shown === shown) last.lines.push(line);
    else stretches.push({ shown, lines: [line] });
  }
  return (
    <pre className="lines">
      {keyed(stretches).map(([place, { shown, lines }]) =>
        shown || unfolded.includes(place) || isShort(lines) ? (
          keyed(lines).map(([key, line]) => <span key={`${place} ${key}`}>{children(line)}</span>)
        ) : (
          <button key={place} type="button" onClick={() => setUnfolded([...unfolded, place])}>
            Show {count(lines.length, "more line")}
          </button>
        ),
      )}
    </pre>
  );
}

function isShort(lines: readonly string[]): boolean {
  return lines.length < WORTH_FOLDING.lines && lines.join("").length < WORTH_FOLDING.characters;
}
