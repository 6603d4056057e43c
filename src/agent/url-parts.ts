import { unescape as decode } from "node:querystring";

// `URL` would refuse a relative address and rewrite the others, and a task must stay as its author wrote it.
const PASSWORD = /(?<=^[a-z][\w+.:-]{0,40}:\/\/[^:/@]{0,200}:)[^/?#]+(?=@)/i;
const QUERY_FIELD = /(?<=[?&])([\w.%[\]-]{1,100})=([^&#]+)/g;

/** The password and the query's fields in a text that is a URL, and nothing for any other text. */
export function urlParts(text: string): { key: string; value: string }[] {
  if (/\s/.test(text)) return [];
  const [password] = PASSWORD.exec(text) ?? [];
  const fields = text.includes("?") ? [...text.matchAll(QUERY_FIELD)] : [];
  return [
    ...(password === undefined ? [] : [{ key: "password", value: decode(password) }]),
    ...fields.map(([, key = "", value = ""]) => ({ key, value: decode(value) })),
  ];
}

/** The URL with `written`, as it is, in the place of these parts. */
export function withUrlParts(url: string, keys: ReadonlySet<string | undefined>, written: string): string {
  const signed = keys.has("password") ? url.replace(PASSWORD, () => written) : url;
  return signed.replace(QUERY_FIELD, (field, key) => (keys.has(key) ? `${key}=${written}` : field));
}
