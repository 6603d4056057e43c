import type { Environment } from "../core/records/environment.ts";
import type { ArgumentsOf, OperationName, OutputOf } from "../operations/catalogue.ts";

/** All that this layer needs of a connection, embedded or to a server. */
export interface Caller {
  call<Name extends OperationName>(name: Name, ...input: ArgumentsOf<Name>): Promise<OutputOf<Name>>;
}

/** Where an agent works and for whom. What is left out is as the connection was opened. */
export interface Workplace {
  project?: string | undefined;
  cwd?: string | undefined;
  environment?: Environment | undefined;
  user_id?: string | undefined;
  agent_id?: string | undefined;
  session_id?: string | undefined;
}
