import { decoded, type Fields, stringOf } from "../../../core/fields.ts";

/** The call that an item of OpenAI's Responses API makes, if it makes one. */
export function responseCall(
  item: Fields,
): { id: string | undefined; tool: string; input: unknown } | undefined {
  const type = stringOf(item.type);
  if (!type?.endsWith("_call")) return undefined;
  return {
    id: stringOf(item.call_id, item.id),
    tool: stringOf(item.name) ?? type.replace(/_call$/, ""),
    input: decoded(item.arguments ?? item.input ?? item.action),
  };
}

/** The provider runs these tools itself, so no output item follows. */
export function isHostedCall({ type }: Fields): boolean {
  return /^(?:web_search|file_search|image_generation|code_interpreter)_call$/.test(stringOf(type) ?? "");
}
