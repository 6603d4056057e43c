import type { Fields } from "../../../core/fields.ts";
import type { Run } from "../../../core/records/run.ts";
import type { RunBuilder } from "../run-builder.ts";

/** A format in which one JSON value holds a whole run. */
export interface DocumentFormat {
  recognises(document: Fields): boolean;
  read(document: Fields, path: string): Run[];
}

/** A format in which a host appends one record after another. */
export interface LogFormat {
  recognises(record: Fields): boolean;
  open(path: string): LogReader;
}

export interface LogReader {
  /** Returns the runs that the record belongs to. One of a kind that it doesn't know is passed over: hosts add new ones. */
  take(record: Fields): RunBuilder[];
}
