/** Small named JSON values of the tenant: its policy, and how far background work has come. */
export interface StateRecords {
  get<T>(name: string): Promise<T | undefined>;
  set(name: string, value: unknown): Promise<void>;
}
