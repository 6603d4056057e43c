/**
 * One bit for each dimension of each vector: which side of the centre it lies on. The number of bits in which
 * two codes differ follows the angle between their vectors closely enough to draw up a shortlist.
 */
export class SignCodes {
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
