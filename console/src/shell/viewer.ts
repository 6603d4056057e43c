import { createContext, use } from "react";
import type { Viewer } from "../api/types.ts";
import { useOperation } from "../api/use-operation.ts";

export const ViewerContext = createContext<Viewer | null>(null);

/** Who is signed in. It only decides which controls to show: the server decides what is allowed. */
export function useViewer(): Viewer {
  const viewer = use(ViewerContext);
  if (!viewer) throw new Error("Nobody is signed in.");
  return viewer;
}

export function useProjectNames(): string[] {
  const { projects } = useViewer();
  const { data } = useOperation("project_list", {}, { enabled: projects === null });
  return projects ?? data?.projects.map(({ name }) => name) ?? [];
}
