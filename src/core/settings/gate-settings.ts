import { z } from "zod";

export const gateSettings = z.object({});
