import { type Fields, fieldsOf, integerOf, isFields, listOf, stringOf } from "../../../core/fields.ts";
import { type Span, spanSchema } from "../../../core/records/span.ts";
import { meaningOfSpan } from "./conventions.ts";

export interface ReadSpans {
  /** Those that say something of an agent's work, of whose it is, or of a trace's end. */
  spans: Span[];
  /** Why each span that could not be read was not. */
  rejected: string[];
}

/** The protocol says 2. What rewrites its JSON may give that as text, or by its name. */
const STATUS_ERROR = /^(?:2|(?:STATUS_CODE_)?ERROR)$/i;
const PARENT_IS_REMOTE = 0x200;
const NANOSECONDS_IN_MS = 1e6;
const DEEPEST_VALUE = 32;

/** Whether it is an `ExportTraceServiceRequest`, or the `TracesData` of a file, which has the same fields. */
export function isOtlp(value: unknown): value is Fields {
  return isFields(value) && Array.isArray(fieldOf(value, "resourceSpans"));
}

/** Reads OTLP's JSON form. Ids may also be in base64, and names in snake case, as general protobuf printers write them. */
export function readOtlp(request: Fields): ReadSpans {
  const read: ReadSpans = { spans: [], rejected: [] };
  for (const batch of listOf(fieldOf(request, "resourceSpans"))) {
    const resource = attributesOf(fieldsOf(batch.resource).attributes);
    for (const scope of listOf(fieldOf(batch, "scopeSpans"))) {
      for (const span of Array.isArray(scope.spans) ? scope.spans : []) {
        const result = readSpan(fieldsOf(span), resource);
        if (typeof result === "string") read.rejected.push(result);
        else if (result) read.spans.push(result);
      }
    }
  }
  return read;
}

/** The span, or why it can't be read, or nothing for one that doesn't concern an agent. */
function readSpan(span: Fields, resource: Fields): Span | string | undefined {
  const [trace_id, span_id] = [idOf(fieldOf(span, "traceId"), 16), idOf(fieldOf(span, "spanId"), 8)];
  if (trace_id === undefined) return "a span's traceId is not 16 bytes in hex";
  if (span_id === undefined) return "a span's spanId is not 8 bytes in hex";
  const start = Number(fieldOf(span, "startTimeUnixNano")) / NANOSECONDS_IN_MS;
  if (!(start > 0)) return "a span has no startTimeUnixNano";

  const status = fieldsOf(span.status);
  const events = listOf(span.events).map(({ name, attributes }) => ({ name, ...attributesOf(attributes) }));
  const { project, ...meaning } = meaningOfSpan({
    name: stringOf(span.name) ?? "",
    attributes: { ...resource, ...attributesOf(span.attributes) },
    events,
    error: STATUS_ERROR.test(stringOf(status.code) ?? `${integerOf(status.code)}`)
      ? (stringOf(status.message) ?? "")
      : undefined,
  });
  const is_root = idOf(fieldOf(span, "parentSpanId"), 8) === undefined;
  const is_entry = (Number(span.flags) & PARENT_IS_REMOTE) > 0;
  if (!is_root && !is_entry && Object.values(meaning).every((value) => value === undefined)) return undefined;

  const end = Math.max(start, Number(fieldOf(span, "endTimeUnixNano")) / NANOSECONDS_IN_MS || 0);
  const { data, error } = spanSchema.safeParse({
    trace_id,
    span_id,
    start,
    end,
    is_root,
    is_entry,
    project,
    ...meaning,
  });
  return data ?? `a span's ${error.issues[0]?.path.join(".")} is not valid: ${error.issues[0]?.message}`;
}

function fieldOf(fields: Fields, name: string): unknown {
  return fields[name] ?? fields[name.replace(/[A-Z]/g, (letter) => `_${letter.toLowerCase()}`)];
}

/** In lower-case hex. An id of zeros is none. */
function idOf(value: unknown, bytes: number): string | undefined {
  const text = stringOf(value) ?? "";
  const id = Buffer.from(text, text.length === 2 * bytes ? "hex" : "base64");
  return id.length === bytes && id.some(Boolean) ? id.toString("hex") : undefined;
}

function attributesOf(list: unknown, depth = 0): Fields {
  return Object.fromEntries(
    listOf(list).map(({ key, value }) => [stringOf(key) ?? "", plainValue(value, depth)]),
  );
}

function plainValue(value: unknown, depth: number): unknown {
  if (depth > DEEPEST_VALUE) return undefined;
  const given = (name: string): unknown => fieldOf(fieldsOf(value), name);
  const [list, map, number] = [
    given("arrayValue"),
    given("kvlistValue"),
    given("intValue") ?? given("doubleValue"),
  ];
  if (list) return listOf(fieldsOf(list).values).map((item) => plainValue(item, depth + 1));
  if (map) return attributesOf(fieldsOf(map).values, depth + 1);
  if (typeof number === "string") return Number.isSafeInteger(Number(number)) ? Number(number) : number;
  return number ?? given("stringValue") ?? given("boolValue");
}
