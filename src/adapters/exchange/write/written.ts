import type { Warning } from "../../../core/errors.ts";

export interface Written {
  /** How many of the store's lessons the export now holds. */
  exported: number;
  /** The files that were written or removed. None on a second run. */
  changed: string[];
  warnings: Warning[];
}

export function editedElsewhere(id: string, path: string): Warning {
  return {
    code: "edited_elsewhere",
    message: `${path} holds a wording of ${id} that was not approved here, and keeps it. Import and review it, or delete it.`,
  };
}
