/** `make`, asked only once and only when its value is first needed. It keeps a costly constant out of a hook's start. */
export function lazy<Value extends object>(make: () => Value): () => Value {
  let value: Value | undefined;
  return () => {
    value ??= make();
    return value;
  };
}
