import type { ContentfulStatusCode } from "hono/utils/http-status";
import { type ErrorCode, HardwonError } from "../../core/errors.ts";

const STATUS: Record<ErrorCode, ContentfulStatusCode> = {
  invalid_input: 400,
  forbidden: 403,
  not_found: 404,
  conflict: 409,
  too_large: 413,
  store_corrupt: 500,
  store_too_new: 500,
  model_failed: 502,
  unavailable: 503,
};

/** An error for which HTTP has a more exact status than its code's. */
export class Refusal extends HardwonError {
  readonly status: ContentfulStatusCode;
  readonly headers: Record<string, string>;

  constructor(
    status: ContentfulStatusCode,
    error: ReturnType<HardwonError["toJSON"]>,
    headers: Record<string, string> = {},
  ) {
    super(error.code, error.message, error.hint);
    this.status = status;
    this.headers = headers;
  }
}

export function statusOf(error: unknown): ContentfulStatusCode {
  if (error instanceof Refusal) return error.status;
  return error instanceof HardwonError ? STATUS[error.code] : 500;
}
