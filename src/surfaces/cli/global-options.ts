/** The options that every command takes. */
export interface GlobalOptions {
  db?: string;
  json?: boolean;
  yes?: boolean;
}
