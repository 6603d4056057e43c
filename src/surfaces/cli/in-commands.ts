import { OPERATIONS } from "../../operations/catalogue.ts";

const COMMANDS = new Map(OPERATIONS.map(({ name, command }) => [name, command?.words ?? `call ${name}`]));

/** What to type to run an operation. */
export function commandFor(operation: string): string {
  return `hardwon ${COMMANDS.get(operation)}`;
}

/**
 * Hardwon's advice names operations, such as lesson_list. At a terminal it names their commands instead.
 * Pass only Hardwon's own words: a user's text may hold such a name by chance.
 */
export function inCommands(advice: string): string {
  return advice.replace(/(?<![\w(])[a-z]+_\w+/g, (word) =>
    COMMANDS.has(word) ? `\`${commandFor(word)}\`` : word,
  );
}
