import { type Truth, truthOf } from "./condition.ts";
import { memoised } from "./memoised.ts";
import { compareVersions, padded, printVersion, readVersion, type Version } from "./version.ts";

/** The versions from one on and below another. A bound that is left out doesn't limit them. */
interface Span {
  from?: Version;
  below?: Version;
}

/** A version is in a range if it is in every span of one of its alternatives. */
type Range = Span[][];

const LONGEST_RANGE = 256;
/** npm's mark for "before any prerelease", and no version that anyone has. */
const EARLIEST = "0";

/**
 * A range in npm's grammar, over any version that `readVersion` knows. Undefined if it is none.
 * The semver package can't serve here: it has no room for the fourth number of PyPI's, Maven's and NuGet's versions.
 */
export const readRange: (text: string) => Range | undefined = memoised(parseRange);

function parseRange(text: string): Range | undefined {
  if (text.trim() === "" || text.length > LONGEST_RANGE) return undefined;
  const alternatives = text.split("||").map((alternative) => {
    const clauses = alternative
      .replace(/^\s*(\S+)\s+-\s+(\S+)\s*$/, ">=$1 <=$2")
      .replace(/([<>=~^])\s+/g, "$1")
      .match(/[^\s,]+/g);
    return (clauses ?? []).map(spanOf);
  });
  return alternatives.flat().includes(undefined) ? undefined : (alternatives as Range);
}

/** A bound stands for every version that begins with its numbers: `<=3.10` admits 3.10.4, and `>3.10` doesn't. */
function spanOf(clause: string): Span | undefined {
  const [, operator = "", written = ""] = /^([<>]=?|~>?|\^|=?)(.*)$/.exec(clause) ?? [];
  if (/^[*x](?:\.[*x]){0,2}$/i.test(written))
    return /^[<>]$/.test(operator) ? { below: { parts: [0, 0, 0], prerelease: EARLIEST } } : {};
  const version = readVersion(written.replace(/(?<=^v?[\d.]+)(?:\.[*x])+$/i, ""));
  if (!version) return undefined;

  const { parts, prerelease } = version;
  const from = { ...version, parts: padded(parts) };
  const after = (length: number): Version => ({
    parts: padded(parts.slice(0, length).with(-1, (parts[length - 1] as number) + 1)),
    prerelease: EARLIEST,
  });
  const end = prerelease ? { parts, prerelease: `${prerelease}.0` } : after(parts.length);
  switch (operator) {
    case "<":
      return { below: from };
    case "<=":
      return { below: end };
    case ">":
      return { from: end };
    case ">=":
      return { from };
    case "^":
      return { from, below: after(parts.findIndex(Boolean) + 1 || parts.length) };
    case "~":
    case "~>":
      return { from, below: after(Math.min(parts.length, 2)) };
    default:
      return { from, below: end };
  }
}

/**
 * Whether `actual` lies in `rangeText`. It may stand for many versions (a partial version, or the range that
 * a manifest declares): then it is true if all of them do, false if none does, and otherwise unknown.
 */
export function versionMatches(actual: string, rangeText: string): Truth {
  const range = readRange(rangeText);
  if (!range) return "unknown";
  const version = readVersion(actual);
  if (version && version.parts.length >= 3) return truthOf(contains(range, version));
  const possible = readRange(actual);
  if (!possible) return "unknown";
  const answers = boundariesOf([possible, range])
    .filter((boundary) => contains(possible, boundary))
    .map((boundary) => contains(range, boundary));
  return new Set(answers).size === 1 ? truthOf(answers.includes(true)) : "unknown";
}

/** A version from each stretch that the bounds of these ranges cut out, so that what holds for these holds for all. */
export function boundaryVersions(texts: string[]): string[] {
  const ranges = texts.map((text) => readRange(text) ?? []);
  return [...new Set(boundariesOf(ranges).map(printVersion))];
}

function boundariesOf(ranges: Range[]): Version[] {
  const bounds = ranges.flat(2).flatMap(({ from, below }) => [from ?? [], below ?? []].flat());
  return [
    { parts: [0, 0, 0] },
    ...bounds.map(({ parts }) => ({ parts })),
    ...bounds.filter(({ prerelease }) => prerelease && prerelease !== EARLIEST),
  ];
}

/** By order alone, where npm would leave prereleases out. */
function contains(range: Range, version: Version): boolean {
  const holds = ({ from, below }: Span): boolean =>
    (!from || compareVersions(version, from) >= 0) && (!below || compareVersions(version, below) < 0);
  return range.some((spans) => spans.every(holds));
}
