export { openItemClose } from "./open-item-close.ts";
export { openItemList } from "./open-item-list.ts";
export { sessionList } from "./session-list.ts";
export { sessionSummarize } from "./session-summarize.ts";
export { summaryGet } from "./summary-get.ts";
export { summaryRestore } from "./summary-restore.ts";
