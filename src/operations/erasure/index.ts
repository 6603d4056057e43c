export { forget } from "./forget.ts";
export { retract } from "./retract.ts";
