import { z } from "zod";
import { HardwonError } from "../../core/errors.ts";
import { lessonImporter } from "../../gate/index.ts";
import { maskDeep } from "../../screening/index.ts";
import { projectFields } from "../fields.ts";
import { locate } from "../locate.ts";
import { defineOperation } from "../operation.ts";
import { arrivalsSchema, dryRunField, importEach, itemsField, renderArrivals } from "./arrivals.ts";
import { OFFER_FIELDS, readOffer } from "./offer.ts";

export const lessonImport = defineOperation({
  name: "lesson_import",
  summary: "Propose many lessons from elsewhere, as candidates of one project. Repeats add nothing.",
  role: "agent",
  input: z.strictObject({
    lessons: itemsField.describe(`Each has a kind and a title. The fields are: ${OFFER_FIELDS}`),
    dry_run: dryRunField,
    ...projectFields,
  }),
  output: arrivalsSchema.extend({ project: z.string() }),
  masksItself: true,

  async handle(context, { lessons, dry_run, cwd, project: name }) {
    const { project } = await locate(context, { project: maskDeep(name), cwd }, dry_run ? "read" : "write");
    if (!project) {
      throw new HardwonError(
        "invalid_input",
        "project: required, since imported lessons are limited to one.",
        "Name the project, or give its folder as cwd.",
      );
    }
    const importOne = await lessonImporter(context, project, { dry_run });
    const results = await importEach(lessons, (item) => importOne(readOffer(item)));
    return { dry_run, project: project.name, results };
  },

  render: renderArrivals,
});
