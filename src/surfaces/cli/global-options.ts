/** The options that every command takes. */
export interface GlobalOptions {
  db?: string;
  tenant?: string;
  json?: boolean;
  yes?: boolean;
}
