export { memoryRevise } from "./memory-revise.ts";
export { memoryVersions } from "./memory-versions.ts";
