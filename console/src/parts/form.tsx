import { Search } from "lucide-react";
import { type ReactNode, useRef } from "react";
import { useDraft } from "./use-draft.ts";
import { useKeys } from "./use-keys.ts";

export type Values = Partial<Record<string, string>>;

interface FormProps {
  className?: string;
  onSubmit(values: Values): void;
  children: ReactNode;
}

/** A form that hands over its named fields. Ctrl+Enter submits it, also from a field of many lines. */
export function Form({ className = "stack", onSubmit, children }: FormProps): ReactNode {
  return (
    <form
      className={className}
      onSubmit={(event) => {
        event.preventDefault();
        onSubmit(Object.fromEntries(new FormData(event.currentTarget)) as Values);
      }}
      onKeyDown={(event) => {
        if (event.key !== "Enter" || !(event.ctrlKey || event.metaKey)) return;
        event.preventDefault();
        event.currentTarget.requestSubmit();
      }}
    >
      {children}
    </form>
  );
}

export function Field({
  label,
  hint,
  children,
}: {
  label: string;
  hint?: string;
  children: ReactNode;
}): ReactNode {
  return (
    // biome-ignore lint/a11y/noLabelWithoutControl: the control is among the children
    <label className="field">
      <span>{label}</span>
      {children}
      {hint && <small className="muted">{hint}</small>}
    </label>
  );
}

/** A search box whose text is the address's parameter `name`. */
export function SearchBox({ name = "q", label }: { name?: string; label: string }): ReactNode {
  const [text, type] = useDraft(name);
  const input = useRef<HTMLInputElement>(null);
  useKeys({ "/": () => input.current?.focus() });
  return (
    <div className="search grow">
      <Search />
      <input
        ref={input}
        type="search"
        aria-label={label}
        placeholder={label}
        value={text}
        onChange={({ target }) => type(target.value)}
      />
    </div>
  );
}
