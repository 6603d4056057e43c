import Range from "semver/classes/range.js";
import SemVer from "semver/classes/semver.js";
import validRange from "semver/ranges/valid.js";
import { type Truth, truthOf } from "./condition.ts";
import { memoised } from "./memoised.ts";

/** A version as written. `parts` has fewer than three numbers when it is partial, as `3.10` is. */
export interface Version {
  parts: number[];
  /** In semver's spelling, such as `rc.1`. */
  prerelease?: string;
}

const VERSION = /^(?:==?|v|go)?(\d{1,15}(?:\.\d{1,15}){0,5})([-._+a-z][-._+a-z\d]*)?$/;

/** Suffixes that name a release or one of its flavours, not a step towards it. */
const RELEASE_LABELS = new Set(["post", "final", "release", "ga", "sp", "jre", "android"]);

/** Python's labels in a spelling that sorts as Python does: dev, alpha, beta, rc. */
const SORTABLE_LABELS = new Map([
  ["dev", "0.dev"],
  ["a", "alpha"],
  ["b", "beta"],
  ["c", "rc"],
]);

/** Reads `v20.1`, `3.10`, `2.0.0rc1` and `5.3.1.RELEASE` as the versions that they mean. */
export function readVersion(text: string): Version | undefined {
  const match = VERSION.exec(text.trim().toLowerCase());
  if (!match?.[1]) return undefined;
  const parts = match[1].split(".").slice(0, 3).map(Number);
  const labels = (match[2] ?? "").split("+")[0]?.match(/[a-z]+|\d+/g) ?? [];
  const [first] = labels;
  if (first === undefined || first === "x") return { parts };
  if (RELEASE_LABELS.has(first) || match[2]?.startsWith("_")) return { parts: padded(parts) };
  const prerelease = [SORTABLE_LABELS.get(first) ?? first, ...labels.slice(1)]
    .map((label) => label.replace(/^0+(?=\d)/, ""))
    .join(".");
  return { parts: padded(parts), prerelease };
}

/** In npm's spelling. A partial version stays partial, which npm reads as a range. */
export function printVersion({ parts, prerelease }: Version): string {
  return prerelease ? `${parts.join(".")}-${prerelease}` : parts.join(".");
}

export function padded(parts: number[]): number[] {
  return [parts[0] ?? 0, parts[1] ?? 0, parts[2] ?? 0];
}

const LONGEST_RANGE = 256;

/** An npm range whose versions may be spelled in any way that `readVersion` knows. Undefined if it is none. */
export const readRange: (text: string) => Range | undefined = memoised(parseRange);

function parseRange(text: string): Range | undefined {
  if (text.trim() === "" || text.length > LONGEST_RANGE) return undefined;
  const spelled = text
    .replaceAll(",", " ")
    .replace(/(<(?!=)\s*)?([^\s<>=~^|]+)/g, (whole, below: string | undefined, word: string) => {
      const version = readVersion(word);
      if (!version) return whole;
      // npm reads `<2` as `<2.0.0-0`, but by order 2.0.0rc1 is below 2.
      return below ? `<${printVersion({ ...version, parts: padded(version.parts) })}` : printVersion(version);
    });
  return validRange(spelled) === null ? undefined : new Range(spelled);
}

/**
 * Whether `actual` lies in `rangeText`. It may stand for many versions (a partial version, or the range that
 * a manifest declares): then it is true if all of them do, false if none does, and otherwise unknown.
 */
export function versionMatches(actual: string, rangeText: string): Truth {
  const range = readRange(rangeText);
  if (!range) return "unknown";
  const version = readVersion(actual);
  if (version?.parts.length === 3) return truthOf(contains(range, new SemVer(printVersion(version))));
  const possible = readRange(actual);
  if (!possible) return "unknown";
  const answers = boundaryVersions([possible, range])
    .filter((boundary) => contains(possible, boundary))
    .map((boundary) => contains(range, boundary));
  return new Set(answers).size === 1 ? truthOf(answers.includes(true)) : "unknown";
}

/** A version from each stretch that the bounds of `ranges` cut out, so that what holds for these holds for all. */
export function boundaryVersions(ranges: Range[]): SemVer[] {
  const versions = ranges
    .flatMap((range) => range.set.flat())
    .filter((comparator) => comparator.value !== "")
    .flatMap(({ semver: { major, minor, patch, version } }) => [
      // `-0` is npm's mark for "before any prerelease", and no version that anyone has.
      ...(version.endsWith("-0") ? [] : [version]),
      ...(version.includes("-") && !version.endsWith("-0") ? [`${version}.0`] : []),
      `${major}.${minor}.${patch}`,
      `${major}.${minor}.${patch + 1}`,
    ]);
  return [...new Set(["0.0.0", ...versions])].map((version) => new SemVer(version));
}

/** By order alone, where `Range.test` would leave prereleases out. */
function contains(range: Range, version: SemVer): boolean {
  return range.set.some((comparators) => comparators.every((comparator) => comparator.test(version)));
}
