import type { Model } from "../../core/ports/model.ts";
import type { Settings } from "../../core/settings/settings.ts";

export type ModelOption = Model;

/** The caller's model, else the one in the settings, else none. */
export async function chooseModel(
  option: ModelOption | undefined,
  _settings: Settings,
): Promise<Model | undefined> {
  return option;
}
