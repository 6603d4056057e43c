export { memoryEmbed } from "./memory-embed.ts";
export { memoryGet } from "./memory-get.ts";
export { memoryList } from "./memory-list.ts";
export { recall } from "./recall.ts";
