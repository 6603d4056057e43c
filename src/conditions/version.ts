import { memoised } from "./memoised.ts";

/** A version as written. `parts` has fewer than three numbers when it is partial, as `3.10` is, and may have more. */
export interface Version {
  parts: number[];
  /** In semver's spelling, such as `rc.1`. */
  prerelease?: string;
}

const VERSION = /^(?:==?|v|go)?(\d{1,15}(?:\.\d{1,15}){0,5})([-._+a-z][-._+a-z\d]*)?$/;

/** A later build of a release: `1.5.6-4`, `1.8.0_292`, `9.4.53.v20231009`, `1.4.2.post1`. To npm, `-0` is none. */
const REVISION = /^(?:-(?!0)|_|[-._]?(?:v|post|sp|r|p|u))(\d{1,15})$/;
/** A step towards a release, however it is attached. */
const STEP = /^(?:a|alpha|b|beta|c|rc|cr|m|milestone|dev|pre|preview|snapshot|ea)$/;
/** After a hyphen any word marks a prerelease, as in semver, but for these flavours of a release. */
const FLAVOUR = /^(?:post|final|release|ga|sp|jre|android|lts|stable)$/;

/** Python's labels in a spelling that sorts as Python does: dev, alpha, beta, rc. */
const SORTABLE_LABELS = new Map([
  ["dev", "0.dev"],
  ["a", "alpha"],
  ["b", "beta"],
  ["c", "rc"],
]);

/** Reads `v20.1`, `3.14t`, `2.0.0rc1`, `4.10.0.84` and `5.3.1.RELEASE` as the versions that they mean. */
export const readVersion: (text: string) => Version | undefined = memoised(parseVersion);

function parseVersion(text: string): Version | undefined {
  const [, numbers, rest = ""] = VERSION.exec(text.trim().toLowerCase()) ?? [];
  if (numbers === undefined) return undefined;
  const parts = numbers.split(".").map(Number);
  const [suffix = ""] = rest.split("+");
  const revision = REVISION.exec(suffix)?.[1];
  if (revision) return { parts: [...padded(parts), Number(revision)] };

  const [first = "", ...others] = suffix.match(/[a-z]+|\d+/g) ?? [];
  if (FLAVOUR.test(first)) return { parts: padded(parts) };
  if (!STEP.test(first) && !/^-[a-z\d]/.test(suffix)) return { parts };
  const labels = [SORTABLE_LABELS.get(first) ?? first, ...others];
  return {
    parts: padded(parts),
    prerelease: labels.map((label) => label.replace(/^0+(?=\d)/, "")).join("."),
  };
}

/** In npm's spelling. A partial version stays partial, which npm reads as a range. */
export function printVersion({ parts, prerelease }: Version): string {
  return prerelease ? `${parts.join(".")}-${prerelease}` : parts.join(".");
}

/** With at least three numbers. */
export function padded([major = 0, minor = 0, patch = 0, ...more]: number[]): number[] {
  return [major, minor, patch, ...more];
}

/** Negative if `one` comes first. A missing number is 0, and a prerelease comes before its release. */
export function compareVersions(one: Version, other: Version): number {
  for (let index = 0; index < Math.max(one.parts.length, other.parts.length); index++) {
    const difference = (one.parts[index] ?? 0) - (other.parts[index] ?? 0);
    if (difference !== 0) return difference;
  }
  if (!one.prerelease || !other.prerelease) return Number(!one.prerelease) - Number(!other.prerelease);
  return compareLabels(one.prerelease.split("."), other.prerelease.split("."));
}

/** As semver does: numbers by size and before words, and a list before any that it begins. */
function compareLabels(one: string[], other: string[]): number {
  const at = one.findIndex((label, index) => label !== other[index]);
  const [a, b] = [one[at], other[at]];
  if (a === undefined || b === undefined) return one.length - other.length;
  return (/^\d/.test(a) && /^\d/.test(b) && a.length - b.length) || (a < b ? -1 : 1);
}

/** Java 8 also calls itself 1.8, and its update 292 is `1.8.0_292` or `8u292`. This respells each version in `text`. */
export function inModernJava(text: string): string {
  return text
    .replace(/(?<![\d.])1\.(?=[2-9](?!\d))/g, "")
    .replace(/(?<![\d.])(\d)(?:\.0_|u)(?=\d)/g, "$1.0.");
}
