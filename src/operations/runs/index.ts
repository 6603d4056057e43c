export { trajectoryRecord } from "./trajectory-record.ts";
export { transcriptImport } from "./transcript-import.ts";
