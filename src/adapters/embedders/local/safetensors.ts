export interface Weights {
  shape: number[];
  data: Float32Array;
}

type Header = Record<string, { dtype: string; shape: number[]; data_offsets: [number, number] }>;

/** Looks tensors up by name in a safetensors file. Only those of 32-bit floats can be read. */
export function readSafetensors(file: Buffer): (name: string) => Weights | undefined {
  const dataStart = 8 + Number(file.readBigUInt64LE(0));
  const header: Header = JSON.parse(file.toString("utf8", 8, dataStart));
  return (name) => {
    const tensor = header[name];
    if (!tensor) return undefined;
    if (tensor.dtype !== "F32") throw new Error(`${name} holds ${tensor.dtype} numbers, not F32`);
    const [start, end] = tensor.data_offsets;
    if (dataStart + end > file.length) throw new Error("the weights are cut short");
    // A copy, because the file doesn't align its floats.
    const bytes = new Uint8Array(file.subarray(dataStart + start, dataStart + end));
    return { shape: tensor.shape, data: new Float32Array(bytes.buffer) };
  };
}
