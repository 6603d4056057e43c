import protobuf from "protobufjs";
import { HardwonError, messageOf } from "../core/errors.ts";
import type { Fields } from "../core/fields.ts";

/** The fields of OTLP that Hardwon reads and writes, under their numbers on the wire. All others are passed over. */
const { root } = protobuf.parse(`
  syntax = "proto3";
  message Request { repeated ResourceSpans resource_spans = 1; }
  message ResourceSpans { Resource resource = 1; repeated ScopeSpans scope_spans = 2; }
  message Resource { repeated KeyValue attributes = 1; }
  message ScopeSpans { repeated Span spans = 2; }
  message Span {
    bytes trace_id = 1; bytes span_id = 2; bytes parent_span_id = 4; string name = 5;
    fixed64 start_time_unix_nano = 7; fixed64 end_time_unix_nano = 8;
    repeated KeyValue attributes = 9; repeated Event events = 11; SpanStatus status = 15; fixed32 flags = 16;
  }
  message Event { string name = 2; repeated KeyValue attributes = 3; }
  message SpanStatus { string message = 2; int32 code = 3; }
  message KeyValue { string key = 1; Value value = 2; }
  message Value {
    oneof value {
      string string_value = 1; bool bool_value = 2; int64 int_value = 3; double double_value = 4;
      Values array_value = 5; KeyValues kvlist_value = 6;
    }
  }
  message Values { repeated Value values = 1; }
  message KeyValues { repeated KeyValue values = 1; }

  message Response { PartialSuccess partial_success = 1; }
  message PartialSuccess { int64 rejected_spans = 1; string error_message = 2; }
  message Status { int32 code = 1; string message = 2; }
`);

/** An export request in its JSON form, with ids in base64. Throws `invalid_input` for bytes that are none. */
export function decodeOtlp(bytes: Uint8Array): Fields {
  const request = root.lookupType("Request");
  try {
    return request.toObject(request.decode(bytes), { longs: String, bytes: String });
  } catch (cause) {
    const hint = "Send an ExportTraceServiceRequest, or JSON with the content type application/json.";
    throw new HardwonError("invalid_input", `It is not OTLP in protobuf: ${messageOf(cause)}.`, hint, {
      cause,
    });
  }
}

/** An answer to an export, from its JSON form. */
export function encodeOtlp(type: "Response" | "Status", fields: Fields): Uint8Array<ArrayBuffer> {
  const message = root.lookupType(type);
  return new Uint8Array(message.encode(message.fromObject(fields)).finish());
}
