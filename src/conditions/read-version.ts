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
