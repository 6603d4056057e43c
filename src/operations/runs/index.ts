export { trajectoryRecord } from "./trajectory-record.ts";
