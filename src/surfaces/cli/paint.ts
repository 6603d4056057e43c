import { styleText } from "node:util";

type Style = "bold" | "dim" | "green" | "red" | "yellow" | "cyan";

/** Styles text for a terminal that shows colour, and leaves it plain anywhere else. */
export function paint(style: Style, text: string): string {
  return process.stdout.isTTY && process.stdout.hasColors() ? styleText(style, text) : text;
}

/** A label with its lines beside it, or nothing when there are none. */
export function labelled(label: string, lines: readonly (string | false | null | undefined)[]): string[] {
  return lines
    .flatMap((line) => (line ? line.trimEnd().split("\n") : []))
    .map((line, index) => `  ${paint("dim", (index === 0 ? label : "").padEnd(9))} ${line}`);
}
