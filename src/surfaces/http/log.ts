import { maskDeep } from "../../screening/index.ts";

/** Takes one event. Callers pass ids, codes and counts, never a header or a body. */
export type Log = (level: "info" | "error", event: string, fields?: Record<string, unknown>) => void;

/** One JSON object a line, on stderr. */
export const logToStderr: Log = (level, event, fields) => {
  process.stderr.write(
    `${JSON.stringify({ time: new Date().toISOString(), level, event, ...maskDeep(fields) })}\n`,
  );
};
