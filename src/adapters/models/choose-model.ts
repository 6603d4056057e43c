import { z } from "zod";
import { HardwonError } from "../../core/errors.ts";
import { parseInput } from "../../core/parse-input.ts";
import type { Model } from "../../core/ports/model.ts";
import type { Settings } from "../../core/settings.ts";
import {
  type ModelEndpoint,
  type ModelLimits,
  modelEndpointSchema,
  modelLimitsSchema,
} from "../../core/settings.ts";
import { endpointModel } from "./endpoint-model.ts";
import { type SdkModel, sdkModel } from "./sdk-model.ts";

export type ModelOption = SdkModel | ({ model: SdkModel } & ModelLimits) | ModelEndpoint | Model;

const limitedSchema = z.strictObject({
  model: z.custom<SdkModel>((value) => hasMethod(value, "doGenerate"), "expected an AI SDK language model"),
  ...modelLimitsSchema.shape,
});

/** The caller's model, else the one in the settings, else none. Nothing is loaded or called until it is asked. */
export async function chooseModel(
  option: ModelOption | undefined,
  settings: Settings,
): Promise<Model | undefined> {
  const chosen: unknown = option ?? settings.model;
  if (chosen === undefined) return undefined;
  if (typeof chosen !== "object") {
    throw new HardwonError(
      "invalid_input",
      `The model must be an object, and not a ${typeof chosen}.`,
      "Pass an AI SDK model, or { base_url, name }.",
    );
  }
  if (hasMethod(chosen, "complete")) return chosen as Model;
  if (hasMethod(chosen, "doGenerate")) return limited({ model: chosen as SdkModel });
  if (typeof Object(chosen).model === "object") return limited(parseInput(limitedSchema, chosen, "model"));
  return endpointModel(parseInput(modelEndpointSchema, chosen, "model"));
}

function limited({ model, ...limits }: { model: SdkModel } & ModelLimits): Model {
  return sdkModel(model.modelId, async () => model, limits);
}

function hasMethod(value: unknown, name: string): boolean {
  return typeof Object(value)[name] === "function";
}
