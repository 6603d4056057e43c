import { posix } from "node:path";
import { isAbsolutePath } from "../../conditions/index.ts";

const DRIVE = /^[a-z]:\//i;

/** One spelling for a file's path, whether written for Windows or for POSIX. It keeps its case, which git needs. */
export function normalisePath(path: string): string {
  const normal = posix.normalize(path.trim().replaceAll("\\", "/")).replace(/(?<=.)\/$/, "");
  return normal.replace(DRIVE, (drive) => drive.toUpperCase());
}

/**
 * Whether two normalised paths name one file. Case is ignored on a Windows drive. A path stays absolute only
 * when the project's top is unknown, and then it is the same as a relative one that it ends in.
 */
export function samePath(a: string, b: string): boolean {
  const [one, other] = DRIVE.test(a) || DRIVE.test(b) ? [a.toLowerCase(), b.toLowerCase()] : [a, b];
  if (isAbsolutePath(one) === isAbsolutePath(other)) return one === other;
  return one.endsWith(`/${other}`) || other.endsWith(`/${one}`);
}

/** `Cart.total()`, `Cart::total` and `Cart#total` all have the parts `Cart` and `total`. */
export function symbolParts(symbol: string): string[] {
  const parts = symbol
    .replace(/\(.*/s, "")
    .split(/\.|::|#|->/)
    .map((part) => part.trim())
    .filter(Boolean);
  return parts.length > 0 ? parts : [symbol];
}

/** Whether `asked` names `recorded` or what holds it: `total` and `Cart` both find `Cart.total`; `Order.total` doesn't. */
export function namesSymbol(asked: string, recorded: string): boolean {
  const [wanted, known] = [` ${symbolParts(asked).join(" ")} `, ` ${symbolParts(recorded).join(" ")} `];
  return known.includes(wanted) || wanted.endsWith(known);
}

/** The words under which changes are indexed. They find too much, and the comparisons above narrow it. */
export const handles = {
  file: (path: string): string => `file:${posix.basename(path).toLowerCase()}`,
  symbol: (symbol: string): string[] => symbolParts(symbol).map((part) => `symbol:${part}`),
  change: (id: string): string => `change:${id}`,
  revertOf: (id: string): string => `reverts:${id}`,
};
