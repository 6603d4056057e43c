import { type ReactNode, useId, useRef, useState } from "react";
import type { OutputOf } from "../api/types.ts";
import { Field } from "../parts/form.tsx";
import { Prose } from "../parts/text.tsx";

const MOST_OFFERS = 10;

type Check = OutputOf<"condition_check">;

interface ConditionFieldProps {
  name: Check["remarks"][number]["field"];
  label: string;
  hint: string;
  value: string;
  check: Check | undefined;
  /** It is the one being worked on, so it offers keys and values. */
  active: boolean;
  onFocus(): void;
  onChange(value: string): void;
}

/** Conditions, one a line, with what is wrong with them and what could be written next. */
export function ConditionField({
  name,
  label,
  hint,
  value,
  check,
  active,
  onFocus,
  onChange,
}: ConditionFieldProps): ReactNode {
  const [field, remarksId] = [useRef<HTMLTextAreaElement>(null), useId()];
  const [caret, setCaret] = useState(value.length);
  const remarks = check?.remarks.filter((remark) => remark.field === name) ?? [];
  const line = value.slice(0, caret).split("\n").at(-1) ?? "";
  const { typed, offers } = offersFor(line, check?.known ?? {}, name !== "typical_env");

  function complete(text: string): void {
    const { current } = field;
    if (!current) return;
    current.focus();
    current.setRangeText(text, caret - typed.length, caret, "end");
    setCaret(current.selectionStart);
    onChange(current.value);
  }

  return (
    <div className="stack tight">
      <Field label={label} hint={hint}>
        <textarea
          ref={field}
          name={name}
          value={value}
          className="mono"
          spellCheck={false}
          aria-invalid={remarks.some(({ blocks }) => blocks)}
          aria-describedby={remarksId}
          onFocus={onFocus}
          onSelect={({ currentTarget }) => setCaret(currentTarget.selectionStart)}
          onChange={({ target }) => {
            setCaret(target.selectionStart);
            onChange(target.value);
          }}
        />
      </Field>
      <div id={remarksId} className="remarks">
        {remarks.map(({ blocks, message }) => (
          <p
            key={message}
            role={blocks ? "alert" : undefined}
            className={`callout small ${blocks ? "bad" : "warn"}`}
          >
            <span>
              <Prose text={message} />
            </span>
          </p>
        ))}
      </div>
      {active && offers.length > 0 && (
        <ul className="row wrap" aria-label="Suggestions">
          {offers.slice(0, MOST_OFFERS).map(({ shown, text }) => (
            <li key={shown}>
              <button type="button" className="button compact mono" onClick={() => complete(text)}>
                {shown}
              </button>
            </li>
          ))}
        </ul>
      )}
    </div>
  );
}

/** What can take the place of the word that `line` ends in: a key at its start, and after an operator that key's values. */
function offersFor(
  line: string,
  known: Check["known"],
  isTest: boolean,
): { typed: string; offers: { shown: string; text: string }[] } {
  const typed = /[^\s=(,]*$/.exec(line)?.[0] ?? "";
  const fitting = (words: readonly string[]): string[] =>
    words.filter((word) => word !== typed && word.toLowerCase().includes(typed.toLowerCase()));
  if (line.trim() === typed) {
    const operatorOf = (key: string): string => {
      if (isTest && /^(?:dep|runtime)\./.test(key)) return "matches ";
      return isTest && /^(?:file|tool)\./.test(key) ? "exists" : "= ";
    };
    return {
      typed,
      offers: fitting(Object.keys(known)).map((key) => ({ shown: key, text: `${key} ${operatorOf(key)}` })),
    };
  }
  const [, key = ""] =
    /^\s*([^\s=]+)\s*(?:==?\s*|matches\s+|in\s*\((?:[^)]*,)?\s*)[^\s,)]*$/.exec(line) ?? [];
  const values = Object.hasOwn(known, key) ? (known[key] ?? []) : [];
  return { typed, offers: fitting(values).map((value) => ({ shown: value, text: value })) };
}
