import { z } from "zod";
import { POLICIES } from "../actor.ts";
import { factSettings } from "./fact-settings.ts";
import { gateSettings } from "./gate-settings.ts";
import { modelSettings } from "./model-settings.ts";
import { recallSettings } from "./recall-settings.ts";

/** What a settings file or `open({ settings })` may hold. Every key is optional. */
export const settingsSchema = z.strictObject({
  policy: z.enum(POLICIES).optional().describe("Can tighten the stored policy, never loosen it"),
  ...modelSettings.shape,
  ...recallSettings.shape,
  ...factSettings.shape,
  ...gateSettings.shape,
});

export type Settings = z.output<typeof settingsSchema>;
export type SettingsInput = z.input<typeof settingsSchema>;
