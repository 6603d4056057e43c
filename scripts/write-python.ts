// Writes the Python client's models and methods from the OpenAPI document.
import { PUBLIC_OPERATIONS } from "../src/operations/catalogue.ts";
import { openApiDocument } from "../src/surfaces/http/openapi.ts";
import { writeGenerated } from "./write-generated.ts";

interface Schema {
  $ref?: string;
  type?: string | string[];
  enum?: unknown[];
  const?: unknown;
  anyOf?: Schema[];
  oneOf?: Schema[];
  items?: Schema;
  properties?: Record<string, Schema>;
  additionalProperties?: Schema | boolean;
  required?: string[];
  description?: string;
}

interface Document {
  paths: Record<string, { post: { operationId: string; summary: string } }>;
  components: { schemas: Record<string, Schema> };
}

const HEADER = '"""Written from the OpenAPI document by `npm run generate`."""\n';
const SCALARS: Record<string, string> = {
  string: "str",
  integer: "int",
  number: "float",
  boolean: "bool",
  null: "None",
};
const KEYWORDS = new Set([
  "from",
  "in",
  "is",
  "as",
  "not",
  "with",
  "for",
  "if",
  "class",
  "pass",
  "global",
  "import",
]);

const { paths, components } = JSON.parse(JSON.stringify(openApiDocument({ local: true }))) as Document;
const operations = Object.values(paths).map(({ post }) => post);
const inputs = new Set(operations.map(({ operationId }) => `${pascalCase(operationId)}Input`));

const models = [
  HEADER,
  "from typing import Any, Literal\n",
  "from typing_extensions import NotRequired, TypedDict\n",
  ...Object.entries(components.schemas).map(([name, schema]) => `\n${modelOf(name, schema)}\n`),
];
writeGenerated("python/src/hardwon/models.py", models.join("\n"));

const takesProject = PUBLIC_OPERATIONS.filter(
  ({ input, storeWide }) => "project" in input.shape && !storeWide?.({}),
).map(({ name }) => name);
const methods = [
  HEADER,
  "from abc import ABC, abstractmethod\nfrom typing import Any, cast\n",
  "from typing_extensions import Unpack\n",
  "from . import models\n",
  `TAKES_PROJECT = {\n${takesProject.map((name) => `    "${name}",\n`).join("")}}\n"""The operations to which a connection adds its project."""\n`,
  classOf("Operations", "def", ""),
  classOf("AsyncOperations", "async def", "await "),
];
writeGenerated("python/src/hardwon/_operations.py", methods.join("\n"));

/** A field that is a keyword takes a trailing underscore as an argument. In a result it needs the call syntax. */
function modelOf(name: string, { properties = {}, required = [] }: Schema): string {
  const fields = Object.entries(properties).map(([key, field]) => ({
    key: inputs.has(name) && KEYWORDS.has(key) ? `${key}_` : key,
    type: required.includes(key) ? typeOf(field) : `NotRequired[${typeOf(field)}]`,
    note: field.description === undefined ? "" : `\n    ${docstring(field.description)}`,
  }));
  if (fields.some(({ key }) => KEYWORDS.has(key)))
    return `${name} = TypedDict("${name}", {${fields.map(({ key, type }) => `"${key}": ${type}`).join(", ")}})`;
  const lines = fields.map(({ key, type, note }) => `    ${key}: ${type}${note}`);
  return `class ${name}(TypedDict):\n${lines.join("\n") || "    pass"}`;
}

function typeOf(schema: Schema): string {
  const { $ref, type, items = {}, additionalProperties: values } = schema;
  const choices = schema.enum ?? ("const" in schema ? [schema.const] : undefined);
  const forms =
    schema.anyOf ?? schema.oneOf ?? (Array.isArray(type) ? type.map((one) => ({ type: one })) : undefined);
  if ($ref) return $ref.replace(/.*\//, "");
  if (choices?.every((choice) => typeof choice === "string"))
    return `Literal[${choices.map((choice) => JSON.stringify(choice)).join(", ")}]`;
  if (forms) return [...new Set(forms.map(typeOf))].join(" | ");
  if (type === "array") return `list[${typeOf(items)}]`;
  if (type === "object") return `dict[str, ${typeof values === "object" ? typeOf(values) : "Any"}]`;
  return SCALARS[`${type}`] ?? "Any";
}

function classOf(name: string, def: string, wait: string): string {
  const each = operations.map(({ operationId, summary }) => {
    const model = `models.${pascalCase(operationId)}`;
    return `    ${def} ${operationId}(self, **fields: Unpack[${model}Input]) -> ${model}Output:
        ${docstring(summary)}
        return cast(${model}Output, ${wait}self.call("${operationId}", **fields))
`;
  });
  return `
class ${name}(ABC):
    @abstractmethod
    ${def} call(self, operation: str, /, **fields: Any) -> Any: ...

${each.join("\n")}`;
}

function docstring(text: string): string {
  return `"""${text.replaceAll("\\", "\\\\").replace(/^"|"$/g, '\\"')}"""`;
}

function pascalCase(name: string): string {
  return name.replace(/(?:^|_)(.)/g, (_match, letter: string) => letter.toUpperCase());
}
