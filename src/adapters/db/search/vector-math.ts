/** A vector as it is stored: one signed byte for each dimension. Cosines don't need its scale. */
export function quantise(vector: ArrayLike<number>): Int8Array {
  let largest = 0;
  for (let index = 0; index < vector.length; index++) {
    largest = Math.max(largest, Math.abs(vector[index] as number));
  }
  const scale = largest === 0 ? 0 : 127 / largest;
  const bytes = new Int8Array(vector.length);
  for (let index = 0; index < vector.length; index++) {
    bytes[index] = Math.floor((vector[index] as number) * scale + 0.5);
  }
  return bytes;
}

/** The same direction with length 1. A vector of zeros stays so. */
export function unit(vector: ArrayLike<number>): Float32Array {
  const scaled = new Float32Array(vector);
  const length = Math.sqrt(dot(scaled, scaled)) || 1;
  for (let index = 0; index < scaled.length; index++) scaled[index] = (scaled[index] as number) / length;
  return scaled;
}

export function dot(a: Float32Array, b: Float32Array): number {
  let sum = 0;
  for (let index = 0; index < a.length; index++) sum += (a[index] as number) * (b[index] as number);
  return sum;
}

export function cosine(unitQuery: Float32Array, stored: Int8Array): number {
  let product = 0;
  let squares = 0;
  for (let index = 0; index < stored.length; index++) {
    const value = stored[index] as number;
    product += (unitQuery[index] as number) * value;
    squares = (squares + value * value) | 0;
  }
  return squares === 0 ? 0 : product / Math.sqrt(squares);
}
