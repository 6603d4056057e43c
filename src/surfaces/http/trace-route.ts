import { promisify } from "node:util";
import { gunzip } from "node:zlib";
import type { Context, Handler, HonoRequest } from "hono";
import type { ContentfulStatusCode } from "hono/utils/http-status";
import { decodeText } from "../../adapters/files/decode-text.ts";
import { decodeOtlp, encodeOtlp } from "../../adapters/otlp-protobuf.ts";
import { readJson } from "../../adapters/read-json.ts";
import { codeOf, type ErrorReport, HardwonError, messageOf } from "../../core/errors.ts";
import { type Fields, isFields } from "../../core/fields.ts";
import { count } from "../../core/wording.ts";
import { isOtlp, readOtlp } from "../../hosts/formats/traces/otlp.ts";
import { traceRecord } from "../../operations/contracts/runs.ts";
import { invoke } from "../../operations/invoke.ts";
import type { Authenticated } from "./authenticate.ts";
import { Refusal } from "./refusal.ts";

export const TRACES_PATH = "/v1/traces";

const PROTOBUF = "application/x-protobuf";
/** The codes of gRPC that OTLP's error messages carry, by HTTP status. */
const RPC_CODES: Record<number, number> = {
  400: 3,
  401: 16,
  403: 7,
  404: 5,
  413: 8,
  415: 3,
  429: 8,
  503: 14,
};
const RPC_INTERNAL = 13;

/** OTLP over HTTP. It answers only once the spans are committed, and counts those that it could not read. */
export function traceRoute(maxBytes: number): Handler<Authenticated> {
  return async (request) => {
    const { spans, rejected } = readOtlp(await readExport(request.req, maxBytes));
    await invoke(request.get("caller").runtime, traceRecord, {
      spans,
      project: request.req.query("project"),
    });
    const errorMessage = `${count(rejected.length, "span")} could not be read: ${[...new Set(rejected)].join("; ")}.`;
    const partialSuccess = { rejectedSpans: String(rejected.length), errorMessage };
    return answer(request, "Response", rejected.length > 0 ? { partialSuccess } : {}, 200);
  };
}

/** An error as exporters expect it. They send a batch again after 503, and drop it after 500. */
export function traceError(
  request: Context,
  { message, hint }: ErrorReport,
  status: ContentfulStatusCode,
  headers: Record<string, string>,
): Response {
  const sent = status === 500 ? 503 : status;
  const body = { code: RPC_CODES[sent] ?? RPC_INTERNAL, message: `${message} ${hint}` };
  return answer(request, "Status", body, sent, headers);
}

function answer(
  request: Context,
  type: Parameters<typeof encodeOtlp>[0],
  body: Fields,
  status: ContentfulStatusCode,
  headers: Record<string, string> = {},
): Response {
  if (typeOf(request.req) !== PROTOBUF) return request.json(body, status, headers);
  return request.body(encodeOtlp(type, body), status, { ...headers, "Content-Type": PROTOBUF });
}

function typeOf(request: HonoRequest): string | undefined {
  return request.header("content-type")?.split(";")[0]?.trim().toLowerCase();
}

async function readExport(request: HonoRequest, maxBytes: number): Promise<Fields> {
  const type = typeOf(request);
  if (type !== PROTOBUF && type !== "application/json")
    throw unsupported("The content type is neither application/json nor application/x-protobuf.");
  const bytes = await unpacked(request, maxBytes);
  if (type === PROTOBUF) return decodeOtlp(bytes);
  const body = readJson(decodeText(bytes, "The request's body"), "The request's body");
  if (isOtlp(body) || (isFields(body) && Object.keys(body).length === 0)) return body;
  throw new HardwonError(
    "invalid_input",
    "The request has no list resourceSpans.",
    "Send an ExportTraceServiceRequest.",
  );
}

async function unpacked(request: HonoRequest, maxBytes: number): Promise<Uint8Array> {
  const bytes = new Uint8Array(await request.arrayBuffer());
  const encoding = request.header("content-encoding")?.toLowerCase() ?? "identity";
  if (encoding === "identity") return bytes;
  if (encoding !== "gzip") throw unsupported("The content encoding is neither gzip nor none.");
  return promisify(gunzip)(bytes, { maxOutputLength: maxBytes }).catch((error: unknown) => {
    if (codeOf(error) !== "ERR_BUFFER_TOO_LARGE")
      throw new HardwonError(
        "invalid_input",
        `The body is not gzip: ${messageOf(error)}.`,
        "Check the exporter's compression.",
      );
    const message = `Unpacked, the request's body is over the limit of ${maxBytes.toLocaleString("en-US")} bytes.`;
    throw new HardwonError("too_large", message, "Lower the exporter's batch size, or raise --max-body.");
  });
}

function unsupported(message: string): Refusal {
  return new Refusal(415, { code: "invalid_input", message, hint: "Use an OTLP exporter for HTTP." });
}
