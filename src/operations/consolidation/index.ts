export { memoryConsolidate } from "./memory-consolidate.ts";
