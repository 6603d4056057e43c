/** From the top down. A folder may import from the rows below its own, and never from those above. */
const LAYERS = [
  ["surfaces"],
  ["sdk"],
  ["adapters"],
  ["agent"],
  ["hosts"],
  ["operations"],
  ["erasure"],
  ["learn"],
  ["gate"],
  ["advice"],
  ["memory"],
  ["conditions", "screening"],
  ["calls"],
  ["text"],
  ["core"],
];

/** Each is entered through its index.ts, so that its files can change without its callers. */
const FEATURES = ["text", "calls", "conditions", "screening", "memory", "advice", "gate", "learn", "erasure"];

/** They compute on the values that they are given, and reach no store, model or file. */
const PURE = ["core", "text", "calls", "conditions", "screening", "advice"];
const CONTRACTS =
  "^src/operations/(contracts/|(catalogue|operation|fields|json-schema|read-input|sanitise-input).ts$)";
const CLIENT =
  "^src/(client.ts$|agent/|sdk/(bind-operations|track-calls|remote/(connect|outbox|post-call)).ts$)";

const anyOf = (folders) => `^src/(${folders.join("|")})/`;
const below = (folder) => LAYERS.slice(LAYERS.findIndex((row) => row.includes(folder)) + 1).flat();

module.exports = {
  forbidden: [
    ...LAYERS.slice(1).map((row, index) => ({
      name: `${row[0]}-imports-downwards`,
      severity: "error",
      from: { path: anyOf(row) },
      to: { path: anyOf(LAYERS.slice(0, index + 1).flat()) },
    })),
    ...FEATURES.map((feature) => ({
      name: `${feature}-is-entered-through-its-index`,
      severity: "error",
      from: { path: "^src/", pathNot: anyOf([feature]) },
      to: { path: anyOf([feature]), pathNot: `^src/${feature}/index.ts$` },
    })),
    {
      name: "a-learner-stands-alone",
      severity: "error",
      from: { path: "^src/learn/learners/([^/]+)/" },
      to: { path: "^src/learn/learners/", pathNot: "^src/learn/learners/$1/" },
    },
    {
      name: "layers-do-no-io",
      severity: "error",
      from: { path: anyOf(below("adapters")) },
      to: { path: "^(fs|child_process|net|https?)(/|$)|node_modules/(kysely|better-sqlite3|pg)/" },
    },
    {
      name: "adapters-know-no-layer",
      severity: "error",
      from: { path: "^src/adapters/" },
      to: { path: "^src/", pathNot: anyOf(["adapters", "hosts", ...below("memory")]) },
    },
    {
      name: "hooks-know-no-command-line",
      severity: "error",
      from: { path: "^src/surfaces/(hooks|setup)/" },
      to: { path: "^src/surfaces/cli/" },
    },
    {
      name: "a-host-is-reached-through-the-registry",
      severity: "error",
      from: { path: "^src/", pathNot: "^src/hosts/(index\\.ts$|(?!formats/|reading/)[^/]+/)" },
      to: { path: "^src/hosts/(?!formats/|reading/)[^/]+/" },
    },
    {
      name: "contracts-load-no-handler",
      comment: "The client, the help and the reference load these, and must not load the product with them.",
      severity: "error",
      from: { path: CONTRACTS },
      to: { path: "^src/", pathNot: [CONTRACTS, anyOf(PURE)] },
    },
    {
      name: "client-loads-contracts-only",
      comment: "What reads the caller's folders and transcripts is loaded by the first call that needs it.",
      severity: "error",
      from: { path: CLIENT },
      to: {
        path: "^src/",
        pathNot: [CLIENT, CONTRACTS, anyOf(PURE), "^src/adapters/spool.ts$"],
        dependencyTypesNot: ["type-only", "dynamic-import"],
      },
    },
    {
      name: "no-cycles",
      severity: "error",
      from: { path: "^src/" },
      to: { circular: true, viaOnly: { dependencyTypesNot: ["type-only"] } },
    },
    {
      name: "no-cycles-of-types",
      severity: "error",
      from: { path: "^src/adapters/", pathNot: "^src/adapters/transcripts/" },
      to: { circular: true },
    },
  ],
  options: {
    exclude: "\\.test\\.ts$",
    doNotFollow: { path: "node_modules" },
    tsPreCompilationDeps: true,
    enhancedResolveOptions: { exportsFields: ["exports"], conditionNames: ["import", "node", "default"] },
  },
};
