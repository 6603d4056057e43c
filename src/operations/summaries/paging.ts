import { z } from "zod";

export const pageFields = {
  limit: z.int().min(1).max(1000).default(100),
  cursor: z
    .string()
    .regex(/^\d{1,15}$/, "must be the next_cursor of an earlier page")
    .optional()
    .describe("The next_cursor of the page before"),
};

export const nextCursor = z.string().nullable().describe("Null on the last page");

export function moreLine(next_cursor: string | null): string[] {
  return next_cursor === null ? [] : [`There are more: pass the cursor ${next_cursor}.`];
}
