import { z } from "zod";
import { environmentSchema } from "../core/records/environment.ts";

/** A name or an id that a caller supplies. */
export const identifier = z.string().trim().min(1, "must not be empty").max(1024);

/** Text that says something. It is kept as written. */
export const wording = z.string().regex(/\S/, "must not be empty");

export const projectFields = {
  project: identifier.optional().describe("The project's name or git remote"),
  cwd: z.string().min(1).optional().describe("A folder to detect the project and its environment in"),
};

export const ownerFields = {
  ...projectFields,
  user_id: identifier.optional(),
  agent_id: identifier.optional(),
  session_id: identifier.optional(),
};

export const placeFields = {
  ...projectFields,
  environment: environmentSchema.optional().describe("Facts that override detected ones; null means absent"),
};
