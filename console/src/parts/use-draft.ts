import { useEffect, useRef, useState } from "react";
import { setParams, useParams } from "../shell/address.tsx";

const PAUSE_MS = 250;

/** What someone is typing for a parameter. It reaches the address, and so the server, when they pause. */
export function useDraft(name: string): [string, (text: string) => void] {
  const settled = useParams()[name] ?? "";
  const [draft, setDraft] = useState<string>();
  const timer = useRef<number>(undefined);
  useEffect(() => () => clearTimeout(timer.current), []);

  function type(text: string): void {
    setDraft(text);
    clearTimeout(timer.current);
    timer.current = window.setTimeout(() => {
      setParams({ [name]: text, offset: null, cursor: null }, { replace: true });
      setDraft(undefined);
    }, PAUSE_MS);
  }
  return [draft ?? settled, type];
}
