export type Workspaces = object;
