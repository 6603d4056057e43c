import { z } from "zod";

export const recallSettings = z.object({});
