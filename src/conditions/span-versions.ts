import { padded, readVersion } from "./read-version.ts";
import { versionMatches } from "./version-range.ts";

/**
 * A range around `versions` that keeps `rivals` out. Each end is as round as the rivals allow: a whole major
 * line (a minor one below 1.0), else a minor one, else a patch. Undefined if one of them names no version.
 */
export function spanVersions(versions: string[], rivals: string[]): string | undefined {
  const numbers = versions.flatMap((text) => {
    const version = readVersion(text.replace(/^[~^]/, ""));
    return version ? [version] : [];
  });
  if (numbers.length === 0 || numbers.length < versions.length) return undefined;
  const [lowest = [], highest = lowest] = numbers
    .map(({ parts }) => padded(parts))
    .sort(byOrder)
    .filter((_, index, all) => index === 0 || index === all.length - 1);

  const firstPrerelease = numbers.some(({ parts, prerelease }) => prerelease && !byOrder(parts, lowest));
  const floors = precisions(lowest).map((length) => {
    const floor = lowest.slice(0, length);
    return firstPrerelease && !byOrder(padded(floor), lowest)
      ? `>=${lowest.join(".")}-0`
      : `>=${floor.join(".")}`;
  });
  const ceilings = precisions(highest).map(
    (length) => `<${[...highest.slice(0, length - 1), (highest[length - 1] ?? 0) + 1].join(".")}`,
  );
  const [floor, ceiling] = [floors, ceilings].map((bounds) => roundestBound(bounds, versions, rivals));
  return floor && ceiling && `${floor} ${ceiling}`;
}

/** Of the bounds that admit every version, the first that shuts out as many rivals as any. */
function roundestBound(bounds: string[], versions: string[], rivals: string[]): string | undefined {
  const shutOut = (bound: string): number =>
    rivals.filter((rival) => versionMatches(rival, bound) === "false").length;
  return bounds
    .filter((bound) => versions.every((version) => versionMatches(version, bound) === "true"))
    .sort((a, b) => shutOut(b) - shutOut(a))[0];
}

function precisions([major]: number[]): number[] {
  return major === 0 ? [2, 3] : [1, 2, 3];
}

function byOrder(one: number[], other: number[]): number {
  return one.map((part, index) => part - (other[index] ?? 0)).find((difference) => difference !== 0) ?? 0;
}
