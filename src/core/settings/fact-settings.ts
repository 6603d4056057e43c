import { z } from "zod";

export const factSettings = z.object({});
