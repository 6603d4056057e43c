import Range from "semver/classes/range.js";
import SemVer from "semver/classes/semver.js";
import validRange from "semver/ranges/valid.js";
import { type Truth, truthOf } from "./condition.ts";
import { memoised } from "./memoised.ts";
import { padded, printVersion, readVersion } from "./read-version.ts";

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
