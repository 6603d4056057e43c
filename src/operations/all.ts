// Every operation, under the name of its SDK method.
export * from "./advice/index.ts";
export * from "./agent/index.ts";
export * from "./code/index.ts";
export * from "./conflicts/index.ts";
export * from "./consolidation/index.ts";
export * from "./erasure/index.ts";
export * from "./exchange/index.ts";
export * from "./gate/index.ts";
export * from "./health/index.ts";
export * from "./places/index.ts";
export * from "./recall/index.ts";
export * from "./remote/index.ts";
export * from "./runs/index.ts";
export * from "./sessions/index.ts";
export * from "./store/index.ts";
export * from "./summaries/index.ts";
export * from "./writing/index.ts";
