import type { HonoRequest } from "hono";
import { z } from "zod";
import { HardwonError } from "../../../core/errors.ts";
import { parseInput } from "../../../core/parse-input.ts";
import { readBody } from "../read-body.ts";

/** What mem0's clients send about themselves or their hosting. None of it changes an answer here. */
const IGNORED = new Set([
  "org_id",
  "project_id",
  "org_name",
  "project_name",
  "source",
  "version",
  "api_version",
  "async_mode",
  "rerank",
  "keyword_search",
  "show_expired",
]);

export const id = z.union([z.string().min(1), z.number()]).transform(String);

export const entityFields = {
  user_id: id.optional(),
  agent_id: id.optional(),
  app_id: id.optional(),
  run_id: id.optional(),
};

/** The query's and the body's fields together. An option that would be silently without effect is refused. */
export async function readRequest<Shape extends z.ZodRawShape>(
  request: HonoRequest,
  shape: Shape,
): Promise<z.output<z.ZodObject<Shape>>> {
  const given = Object.entries({ ...request.query(), ...Object(await readBody(request)) }).filter(
    ([name, value]) => value !== null && !IGNORED.has(name) && (name in shape || value !== false),
  );
  const unknown = given.map(([name]) => name).filter((name) => !Object.hasOwn(shape, name));
  if (unknown.length > 0)
    throw unsupported(
      `mem0's option ${unknown.join(", ")}`,
      `This route takes: ${Object.keys(shape).join(", ")}.`,
    );
  return parseInput(z.object(shape), Object.fromEntries(given), "request");
}

export function unsupported(what: string, hint: string): HardwonError {
  return new HardwonError("invalid_input", `Hardwon does not support ${what}.`, hint);
}
