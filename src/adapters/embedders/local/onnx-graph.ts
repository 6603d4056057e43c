/** ONNX's numbers for the element types in use here. */
const ELEMENT = { float: 1, int8: 3, int64: 7 } as const;
const IR_VERSION = 8;
const OPERATOR_SETS = { "": 17, "com.microsoft": 1 };

type Message = Uint8Array[];

/** Writes an ONNX model: just enough of its protobuf form to describe a feed-forward network. */
export class OnnxGraph {
  private readonly fields: Message = [];
  private values = 0;

  /** An input of whole numbers, of any shape. */
  input(name: string): string {
    this.fields.push(...nested(11, valueInfo(name, ELEMENT.int64)));
    return name;
  }

  constant(data: Float32Array | Int8Array | BigInt64Array, shape: readonly number[]): string {
    const name = this.newName();
    const type = data instanceof Float32Array ? "float" : data instanceof Int8Array ? "int8" : "int64";
    const bytes = new Uint8Array(data.buffer, data.byteOffset, data.byteLength);
    const dimensions = shape.flatMap((size) => whole(1, size));
    this.fields.push(
      ...nested(5, [...dimensions, ...whole(2, ELEMENT[type]), ...text(8, name), ...nested(9, [bytes])]),
    );
    return name;
  }

  /** Applies `operator`, such as "Add" or "com.microsoft:Gelu", and returns the name of its result. */
  apply(operator: string, inputs: readonly string[], attributes: Record<string, number> = {}): string {
    const name = this.newName();
    this.addNode(operator, inputs, name, attributes);
    return name;
  }

  /** The model's bytes, with `value` as its one output under `name`. */
  finish(name: string, value: string): Uint8Array {
    this.addNode("Identity", [value], name, {});
    const graph = [...this.fields, ...text(2, "model"), ...nested(12, valueInfo(name, ELEMENT.float))];
    const sets = Object.entries(OPERATOR_SETS).flatMap(([domain, version]) =>
      nested(8, [...text(1, domain), ...whole(2, version)]),
    );
    return Buffer.concat([...whole(1, IR_VERSION), ...nested(7, graph), ...sets]);
  }

  private addNode(
    operator: string,
    inputs: readonly string[],
    output: string,
    attributes: Record<string, number>,
  ): void {
    const [type = "", domain = ""] = operator.split(":").reverse();
    const node = [
      ...inputs.flatMap((input) => text(1, input)),
      ...text(2, output),
      ...text(4, type),
      ...Object.entries(attributes).flatMap(([name, value]) => nested(5, attribute(name, value))),
      ...text(7, domain),
    ];
    this.fields.push(...nested(1, node));
  }

  private newName(): string {
    return `v${this.values++}`;
  }
}

function valueInfo(name: string, element: number): Message {
  return [...text(1, name), ...nested(2, nested(1, whole(1, element)))];
}

/** Field 20 tells which of the value fields is set: 2 for the whole number, 1 for the float. */
function attribute(name: string, value: number): Message {
  if (Number.isInteger(value)) return [...text(1, name), ...whole(3, value), ...whole(20, 2)];
  const float = Buffer.alloc(4);
  float.writeFloatLE(value);
  return [...text(1, name), varint((2 << 3) | 5), float, ...whole(20, 1)];
}

function whole(field: number, value: number): Message {
  return [varint(field << 3), varint(value)];
}

function text(field: number, value: string): Message {
  return nested(field, [Buffer.from(value)]);
}

function nested(field: number, content: Message): Message {
  return [
    varint((field << 3) | 2),
    varint(content.reduce((size, part) => size + part.length, 0)),
    ...content,
  ];
}

function varint(value: number): Uint8Array {
  const bytes: number[] = [];
  let rest = value;
  for (; rest >= 128; rest = Math.floor(rest / 128)) bytes.push(128 + (rest % 128));
  return Uint8Array.from([...bytes, rest]);
}
