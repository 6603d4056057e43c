import {
  applyEdits,
  type FormattingOptions,
  type JSONPath,
  modify,
  type ParseError,
  parse,
  printParseErrorCode,
} from "jsonc-parser";

/** Another program's JSON settings, edited in place so that its comments, order and layout stay. */
export class JsonSettings {
  text: string;
  private readonly formattingOptions: FormattingOptions;

  /** Throws a `SyntaxError` that names the line, for text that is not a JSON object. */
  constructor(text: string) {
    this.text = text.trim() === "" ? "{}\n" : text;
    const errors: ParseError[] = [];
    const root: unknown = parse(this.text, errors, { allowTrailingComma: true });
    const [error] = errors;
    if (error)
      throw new SyntaxError(
        `${printParseErrorCode(error.error)} on line ${this.text.slice(0, error.offset).split("\n").length}`,
      );
    if (!isObject(root)) throw new SyntaxError("it is not a JSON object");

    const indent = /^[ \t]+(?=")/m.exec(text)?.[0] ?? "  ";
    this.formattingOptions = {
      insertSpaces: indent[0] === " ",
      tabSize: indent.length,
      eol: text.includes("\r\n") ? "\r\n" : "\n",
    };
  }

  get(path: JSONPath): unknown {
    return path.reduce<unknown>((value, key) => Object(value)[key], parse(this.text));
  }

  /** The keys of the object at `path`. There are none when it is missing, and anything else there is an error. */
  keysAt(path: JSONPath): string[] {
    const value = this.get(path) ?? {};
    if (!isObject(value)) throw new SyntaxError(`${path.join(".")} is not an object`);
    return Object.keys(value);
  }

  listAt(path: JSONPath): unknown[] {
    const value = this.get(path) ?? [];
    if (!Array.isArray(value)) throw new SyntaxError(`${path.join(".")} is not a list`);
    return value;
  }

  /** An index of -1 appends. */
  set(path: JSONPath, value: unknown): void {
    this.text = applyEdits(
      this.text,
      modify(this.text, path, value, { formattingOptions: this.formattingOptions }),
    );
  }

  /** Removes the value, or the largest container around it that holds nothing else. */
  remove(path: JSONPath): void {
    const parent = path.slice(0, -1);
    if (parent.length > 0 && Object.keys(Object(this.get(parent))).length === 1) this.remove(parent);
    else this.set(path, undefined);
  }
}

function isObject(value: unknown): value is object {
  return typeof value === "object" && value !== null && !Array.isArray(value);
}
