import type { Entry, Similarities, VectorQuery } from "../../../core/ports/memory-records.ts";
import type { SqlScope } from "../sql-scope.ts";
import { among, query } from "../statements.ts";
import type { EntryList } from "./entry-list.ts";
import { cosine, dot, quantise, unit } from "./vector-math.ts";

/** Up to this many vectors are all compared exactly. Beyond it, their codes draw up a shortlist. */
export const EXACT_UP_TO = 1500;
const SHORTLIST = 200;
/** So many bytes of whole vectors stay in memory. The others are read when they are shortlisted. */
const BYTES_KEPT = 16 * 2 ** 20;
const FEWEST_FOR_A_MEAN = 30;
const PAGE = 500;

/** One model's vectors of one collection. */
export class VectorIndex {
  private readonly list: EntryList;
  private readonly model: string;
  private readonly kept = new Map<number, Int8Array>();
  /** The mean of the first unit vectors. */
  private readonly centre: Float32Array;
  private codes: SignCodes | undefined;
  private readonly lacking = new Set<number>();
  private slotsSeen = 0;
  private serialSeen = 0;

  constructor(list: EntryList, model: string, dimensions: number) {
    this.list = list;
    this.model = model;
    this.centre = new Float32Array(dimensions);
  }

  async catchUp(scope: SqlScope, serial: number): Promise<void> {
    const late = await this.perhapsEmbeddedSince(scope, serial);
    for (let start = 0; start < late.length; start += PAGE)
      await this.load(scope, late.slice(start, start + PAGE));
    while (this.slotsSeen < this.list.entries.length) {
      const slots = this.list.entries.slice(this.slotsSeen, this.slotsSeen + PAGE).map((entry) => entry.slot);
      await this.load(scope, slots);
      this.slotsSeen += slots.length;
    }
    this.serialSeen = Math.max(this.serialSeen, serial);
  }

  async similarTo(scope: SqlScope, { vector, limit, admits }: VectorQuery): Promise<Similarities> {
    const entryAt = (slot: number): Entry => this.list.entries[slot] as Entry;
    const admitted = (slot: number): boolean => admits(entryAt(slot));
    const slots =
      this.codes?.shortlist(quantise(vector), Math.max(limit, SHORTLIST), admitted) ??
      [...this.kept.keys()].filter(admitted);
    const read = await this.read(
      scope,
      slots.filter((slot) => !this.kept.has(slot)),
    );
    const direction = unit(vector);
    const nearest: Similarities["nearest"] = [];
    for (const slot of slots) {
      const stored = this.kept.get(slot) ?? read.get(slot);
      if (stored) nearest.push({ entry: entryAt(slot), similarity: cosine(direction, stored) });
    }
    return {
      nearest: nearest.sort((a, b) => b.similarity - a.similarity).slice(0, limit),
      background: this.kept.size < FEWEST_FOR_A_MEAN ? undefined : dot(direction, this.centre),
      lacking: this.lacking.size,
    };
  }

  /** Looks through the new vectors or through the slots that had none, whichever are fewer. */
  private async perhapsEmbeddedSince(scope: SqlScope, serial: number): Promise<number[]> {
    if (serial <= this.serialSeen) return [];
    if (serial - this.serialSeen >= this.lacking.size) return [...this.lacking];
    const rows = await query<{ sequence: number }>(
      scope,
      "select sequence from memory_vectors where serial > ? and tenant = ? and model = ?",
      [this.serialSeen, scope.tenant, this.model],
    );
    const sequences = rows.map((row) => Number(row.sequence)).sort((a, b) => a - b);
    return this.list.slotsOf(sequences).filter((slot) => this.lacking.has(slot));
  }

  private async load(scope: SqlScope, slots: number[]): Promise<void> {
    const vectors = await this.read(scope, slots);
    for (const slot of slots) {
      const vector = vectors.get(slot);
      if (vector) this.add(slot, vector);
      else this.lacking.add(slot);
    }
  }

  private add(slot: number, vector: Int8Array): void {
    const { kept, centre } = this;
    this.lacking.delete(slot);
    if (!this.codes || kept.size * vector.length < BYTES_KEPT) kept.set(slot, vector);
    if (this.codes) {
      this.codes.add(slot, vector);
      return;
    }
    const direction = unit(vector);
    for (let index = 0; index < centre.length; index++) {
      const mean = centre[index] as number;
      centre[index] = mean + ((direction[index] as number) - mean) / kept.size;
    }
    if (kept.size <= EXACT_UP_TO) return;
    this.codes = new SignCodes(centre);
    for (const [earlier, itsVector] of kept) this.codes.add(earlier, itsVector);
  }

  private async read(scope: SqlScope, slots: number[]): Promise<Map<number, Int8Array>> {
    const vectors = new Map<number, Int8Array>();
    if (slots.length === 0) return vectors;
    const slotOf = new Map(slots.map((slot) => [(this.list.entries[slot] as Entry).sequence, slot]));
    const [wanted, sequences] = among(scope, "sequence", [...slotOf.keys()]);
    const rows = await query<{ sequence: number; vector: Uint8Array }>(
      scope,
      `select sequence, vector from memory_vectors where ${wanted} and model = ? and length(vector) = ? and tenant = ?`,
      [sequences, this.model, this.centre.length, scope.tenant],
    );
    for (const { sequence, vector } of rows) {
      const bytes = new Int8Array(vector.buffer, vector.byteOffset, vector.length);
      vectors.set(slotOf.get(Number(sequence)) as number, bytes);
    }
    return vectors;
  }
}

/**
 * One bit for each dimension of each vector: which side of the centre it lies on. The number of bits in which
 * two codes differ follows the angle between their vectors closely enough to draw up a shortlist.
 */
class SignCodes {
  private readonly centre: Float32Array;
  private readonly words: number;
  private readonly slots: number[] = [];
  private codes: Int32Array;

  /** `centre` is the mean of the unit vectors. Some models keep all of theirs on one side of the origin. */
  constructor(centre: Float32Array) {
    this.centre = centre;
    this.words = Math.ceil(centre.length / 32);
    this.codes = new Int32Array(this.words * 1024);
  }

  add(slot: number, vector: Int8Array): void {
    const offset = this.slots.length * this.words;
    if (offset === this.codes.length) {
      const larger = new Int32Array(offset * 2);
      larger.set(this.codes);
      this.codes = larger;
    }
    this.encode(vector, this.codes, offset);
    this.slots.push(slot);
  }

  /** The admitted slots whose codes are nearest to that of `vector`, in no order. */
  shortlist(vector: Int8Array, size: number, admits: (slot: number) => boolean): number[] {
    const distances = this.distancesFrom(vector);
    const counts = histogram(distances, this.words * 32);
    const chosen: number[] = [];
    // Each pass takes a wider ring of distances. One is enough unless many slots are turned away.
    for (let inner = 0, wanted = size; chosen.length < size && inner < counts.length; wanted *= 8) {
      let outer = inner;
      for (let seen = 0; seen < wanted && outer < counts.length; outer++) seen += counts[outer] as number;
      const ring = rowsWithin(distances, inner, outer).filter((row) => admits(this.slots[row] as number));
      ring.sort((a, b) => (distances[a] as number) - (distances[b] as number) || b - a);
      for (const row of ring.slice(0, size - chosen.length)) chosen.push(this.slots[row] as number);
      inner = outer;
    }
    return chosen;
  }

  private distancesFrom(vector: Int8Array): Uint16Array {
    const { codes, words } = this;
    const code = new Int32Array(words);
    this.encode(vector, code, 0);
    const distances = new Uint16Array(this.slots.length);
    for (let row = 0, offset = 0; row < distances.length; row++) {
      let distance = 0;
      for (let word = 0; word < words; word++) {
        distance += countBits((code[word] as number) ^ (codes[offset++] as number));
      }
      distances[row] = distance;
    }
    return distances;
  }

  private encode(vector: Int8Array, into: Int32Array, offset: number): void {
    const { centre } = this;
    let squares = 0;
    for (let index = 0; index < vector.length; index++)
      squares += Math.imul(vector[index] as number, vector[index] as number);
    const length = Math.sqrt(squares);
    for (let index = 0; index < vector.length; index++) {
      const above = Number((vector[index] as number) > (centre[index] as number) * length);
      const word = offset + (index >>> 5);
      into[word] = (into[word] as number) | (above << (index & 31));
    }
  }
}

function histogram(distances: Uint16Array, greatest: number): Int32Array {
  const counts = new Int32Array(greatest + 1);
  for (let row = 0; row < distances.length; row++) {
    const distance = distances[row] as number;
    counts[distance] = (counts[distance] as number) + 1;
  }
  return counts;
}

function rowsWithin(distances: Uint16Array, inner: number, outer: number): number[] {
  const rows: number[] = [];
  for (let row = 0; row < distances.length; row++) {
    const distance = distances[row] as number;
    if (distance < outer && distance >= inner) rows.push(row);
  }
  return rows;
}

function countBits(word: number): number {
  const pairs = (word - ((word >>> 1) & 0x55555555)) | 0;
  const nibbles = (pairs & 0x33333333) + ((pairs >>> 2) & 0x33333333);
  return Math.imul((nibbles + (nibbles >>> 4)) & 0x0f0f0f0f, 0x01010101) >>> 24;
}
