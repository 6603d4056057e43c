import { Keyboard } from "lucide-react";
import { type ReactNode, useState } from "react";
import { Dialog } from "../parts/dialog.tsx";
import { useKeys } from "../parts/use-keys.ts";

const SHORTCUTS = {
  "Go to an area": ["1", "2", "3", "4", "5", "6", "7"],
  Search: ["/"],
  "Next or previous in the queue": ["J", "K"],
  Approve: ["A"],
  "Approve, and reject its similar candidates": ["G"],
  "Select it, to decide on several at once": ["X"],
  "Undo the last decision": ["U"],
  Reject: ["R"],
  Edit: ["E"],
  "Submit a form": ["Ctrl", "Enter"],
  "Close a dialog, or leave a field": ["Esc"],
  "Show this list": ["?"],
};

export function Shortcuts(): ReactNode {
  const [open, setOpen] = useState(false);
  const label = "Keyboard shortcuts";
  useKeys({ "?": () => setOpen(true) });

  return (
    <>
      <button
        type="button"
        className="icon-button wide-only"
        aria-label={label}
        title={label}
        onClick={() => setOpen(true)}
      >
        <Keyboard />
      </button>
      {open && (
        <Dialog title={label} onClose={() => setOpen(false)}>
          <ul className="stack tight">
            {Object.entries(SHORTCUTS).map(([action, keys]) => (
              <li key={action} className="row">
                <span className="grow">{action}</span>
                {keys.map((key) => (
                  <kbd key={key}>{key}</kbd>
                ))}
              </li>
            ))}
          </ul>
        </Dialog>
      )}
    </>
  );
}
