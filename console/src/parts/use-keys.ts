import { useEffect } from "react";

/** Single-key shortcuts. They rest while someone types or a dialog is open, Esc leaves a field, and a held key acts once. */
export function useKeys(actions: Partial<Record<string, () => void>>): void {
  useEffect(() => {
    function onKey(event: KeyboardEvent): void {
      const field = document.querySelector<HTMLElement>(":is(input, textarea, select):focus");
      const dialog = document.querySelector("dialog[open]");
      if (event.key === "Escape" && !dialog) field?.blur();
      const action = actions[event.key.toLowerCase()];
      const modified = event.ctrlKey || event.metaKey || event.altKey;
      if (!action || modified || field || dialog || event.repeat) return;
      event.preventDefault();
      action();
    }
    addEventListener("keydown", onKey);
    return () => removeEventListener("keydown", onKey);
  }, [actions]);
}
