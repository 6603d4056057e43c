export { type ErrorCode, HardwonError, type Warning } from "./core/errors.ts";
export type { InputOf, OperationName, OutputOf } from "./operations/catalogue.ts";
export { type ConnectOptions, connect } from "./sdk/remote/connect.ts";
export { Queued } from "./sdk/remote/outbox.ts";
export type { Connection } from "./sdk/track-calls.ts";
