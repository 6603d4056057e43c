import { withUrlParts } from "./url-parts.ts";

/** A copy of `task` with another value at `path`. The caller's own object stays as it is. */
export function withValue<Task>(task: Task, path: readonly string[], value: unknown): Task {
  const [key, ...rest] = path;
  if (key === undefined) return value as Task;
  return withEntry(task, key, (old) => withValue(old, rest, value)) as Task;
}

function withEntry(holder: unknown, key: string, change: (old?: unknown) => unknown): unknown {
  if (typeof holder === "string")
    return withUrlParts(holder, new Set([key]), encodeURIComponent(`${change()}`));
  if (holder instanceof URL) return new URL(`${withEntry(holder.href, key, change)}`);
  if (holder instanceof Map) return new Map(holder).set(key, change(holder.get(key)));
  if (holder instanceof Request) {
    return key === "url"
      ? new Request(`${change(holder.url)}`, holder.clone())
      : new Request(holder.clone(), { [key]: change(Reflect.get(holder, key)) });
  }
  if (holder instanceof Headers || holder instanceof URLSearchParams || holder instanceof FormData) {
    const copy = new (holder.constructor as typeof FormData)();
    for (const [name, item] of holder) copy.append(name, item);
    copy.set(key, `${change(holder.get(key))}`);
    return copy;
  }
  const record = Object(holder) as Record<string, unknown>;
  const blank = Array.isArray(holder) ? [] : Object.create(Object.getPrototypeOf(record));
  return Object.assign(blank, record, { [key]: change(record[key]) });
}
