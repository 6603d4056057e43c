export type TrialRunner = object;
