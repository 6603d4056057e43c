import { fileURLToPath } from "node:url";
import { readCached, writeCached } from "../../../adapters/environment/disk-cache.ts";
import { stampOf, statOf } from "../../../adapters/files/paths.ts";
import type { Probe } from "../../../advice/index.ts";
import type { LiveLesson } from "../../../core/records/stored-lesson.ts";

/** For each content hash, the lesson's sets of cues, as numbers. */
type Index = Record<string, number[][]>;

export interface Indexed {
  /** Tells this set of lessons from others. */
  name: string;
  hashes: readonly string[];
  load(hashes: readonly string[]): (LiveLesson & { hash: string })[];
}

/**
 * The hashes of the lessons that may match a call, an error or a prompt: all that do, and few that don't. Reading a written
 * lesson means parsing it, which is too slow to do for each lesson in each hook, so its cues are cached. The cache
 * holds none of the lessons' words, and so needs no erasing.
 */
export function lessonsNear(probe: Probe, lessons: Indexed): string[] {
  if (lessons.hashes.length === 0) return [];
  const index = indexOf(probe, lessons);
  const isMet = cueTest(probe);
  return lessons.hashes.filter((hash) => index[hash]?.some(isMet));
}

/** Tells whether the probe gives every cue of a set. */
export function cueTest(probe: Probe): (needed: number[]) => boolean {
  const given = new Set(probe.given().map(numberFor));
  const isGiven = (cue: number): boolean => given.has(cue);
  return (needed) => needed.every(isGiven);
}

/** Another build may read the same lesson differently. */
export function buildStamp(): string {
  return stampOf(statOf(fileURLToPath(import.meta.url)));
}

/** It holds at least these lessons. */
export function indexOf(probe: Probe, { name, hashes, load }: Indexed): Index {
  const key = `${probe.name}-index:${name}`;
  const build = buildStamp();
  const cached = readCached<{ build: string; index: Index }>(key);
  const known = cached?.build === build ? cached.index : {};
  const missing = hashes.filter((hash) => known[hash] === undefined);
  if (missing.length === 0) return known;

  for (const lesson of load(missing))
    known[lesson.hash] = probe.neededBy(lesson).map((needed) => needed.map(numberFor));
  const index = Object.fromEntries(hashes.map((hash) => [hash, known[hash] ?? []]));
  writeCached(key, { build, index });
  return index;
}

/** FNV-1a, cut to 16 bits. A collision only costs a closer look. */
function numberFor(word: string): number {
  let hash = 0x811c9dc5;
  for (let index = 0; index < word.length; index++)
    hash = Math.imul(hash ^ word.charCodeAt(index), 0x01000193);
  return (hash ^ (hash >>> 16)) & 0xffff;
}
