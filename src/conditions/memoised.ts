const MOST_ENTRIES = 5000;

/** `read`, remembering its answers: thousands of lessons repeat the same few conditions. Never change one. */
export function memoised<T>(read: (text: string) => T): (text: string) => T {
  const answers = new Map<string, T>();
  return (text) => {
    if (answers.size >= MOST_ENTRIES) answers.clear();
    if (!answers.has(text)) answers.set(text, read(text));
    return answers.get(text) as T;
  };
}
