import { useEffect } from "react";

/** Single-key shortcuts. They rest while someone types or a dialog is open, and a held key acts once. */
export function useKeys(actions: Partial<Record<string, () => void>>): void {
  useEffect(() => {
    function onKey(event: KeyboardEvent): void {
      const action = actions[event.key.toLowerCase()];
      const modified = event.ctrlKey || event.metaKey || event.altKey;
      const busy = document.querySelector("dialog[open], :is(input, textarea, select):focus");
      if (!action || modified || busy || event.repeat) return;
      event.preventDefault();
      action();
    }
    addEventListener("keydown", onKey);
    return () => removeEventListener("keydown", onKey);
  }, [actions]);
}
