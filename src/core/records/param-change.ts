import { z } from "zod";

export const SET_PARAM = "set_param";

/** The strategy that changes one parameter of a task: to a fixed value, or to within limits. */
export const paramChangeSchema = z
  .object({
    name: z.literal(SET_PARAM),
    param: z.string().min(1),
    to: z.union([z.string().max(200), z.number(), z.boolean()]).optional(),
    at_most: z.number().optional(),
    at_least: z.number().optional(),
  })
  .refine(
    ({ to, at_most, at_least }) =>
      (to === undefined) !== (at_most === undefined && at_least === undefined) &&
      (at_least ?? Number.NEGATIVE_INFINITY) <= (at_most ?? Number.POSITIVE_INFINITY),
    'needs either "to", or "at_most" or "at_least"',
  );

export type ParamChange = z.output<typeof paramChangeSchema>;

/** What the parameter becomes. A limit leaves alone what is no number, and a number in a text stays a text. */
export function changedValue<Value>({ to, at_most, at_least }: ParamChange, value: Value) {
  if (to !== undefined) return typeof value === "string" ? String(to) : to;
  const number = typeof value === "string" && value.trim() !== "" ? Number(value) : value;
  if (typeof number !== "number" || Number.isNaN(number)) return value;
  const within = Math.min(Math.max(number, at_least ?? number), at_most ?? Number.POSITIVE_INFINITY);
  if (within === number) return value;
  return typeof value === "string" ? String(within) : within;
}

/** Such as "Set limit to at most 100". */
export function describeChange({ param, to, at_most, at_least }: ParamChange): string {
  const limits = [
    at_least !== undefined && `at least ${at_least}`,
    at_most !== undefined && `at most ${at_most}`,
  ];
  return `Set ${param} to ${to === undefined ? limits.filter(Boolean).join(" and ") : JSON.stringify(to)}`;
}
