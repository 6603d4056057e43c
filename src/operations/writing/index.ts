export { addMemory } from "./add-memory.ts";
export { retain } from "./retain.ts";
