import { identify } from "../../../adapters/environment/local-workspaces.ts";
import { decodeText } from "../../../adapters/files/decode-text.ts";
import { noteFired } from "../../../adapters/files/last-fired.ts";
import { noteInJobFile } from "../../../adapters/job-file.ts";
import { isExcluded, isPausedEverywhere } from "../../../adapters/pauses.ts";
import { HOUR } from "../../../core/clock.ts";
import { HardwonError } from "../../../core/errors.ts";
import { decoded, type Fields, isFields, stringOf } from "../../../core/fields.ts";
import { HEADLESS_VARIABLE } from "../../../hosts/headless.ts";
import type { Answer, HookContract, HookEvent } from "../../../hosts/host.ts";
import { HOOKS } from "../../../hosts/index.ts";
import { HOST_NAMES } from "../../../hosts/names.ts";
import { destinationOf, type StoreOptions } from "../../../sdk/destination.ts";
import { respond } from "./respond.ts";
import { Faults, SessionLog } from "./session.ts";
import { print } from "./stdio.ts";

/** An empty object means "no opinion" to every host. */
const UNKNOWN_HOST: HookContract = {
  advises_before_call: false,
  read: ({ conversation_id, session_id }) => ({
    happening: undefined,
    session_id: stringOf(conversation_id, session_id),
    cwd: undefined,
    transcript: undefined,
    can_advise: false,
  }),
  write: (_payload, { notice }) => ({ stdout: {}, stderr: notice }),
};

/**
 * `hardwon hook <host>`. It never throws and leaves the exit code at 0, since a host takes 2 for a denial.
 * It returns a name for the kind of run that this was.
 */
export async function runHook(args: readonly string[], input: Promise<Buffer>): Promise<string> {
  const name = HOST_NAMES.find((each) => args.includes(each));
  const host = name ? HOOKS[name] : UNKNOWN_HOST;
  const faults = new Faults();
  if (!name) faults.add(`A hook names no host that Hardwon knows (${HOST_NAMES.join(", ")}).`);

  const payload: Fields = (await faults.attempt(async () => payloadIn(await input))) ?? {};
  const event = await faults.attempt(() => host.read(payload));
  if (name && event?.happening && !process.env[HEADLESS_VARIABLE]) noteFired(name);
  // Events with no session share a log, and so a warning, for an hour.
  const log = new SessionLog(`${name} ${event?.session_id ?? Math.floor(Date.now() / HOUR)}`, event?.thread);
  const answer =
    event &&
    (await faults.attempt(() => answerTo(event, { name: `${name}`, host, log, faults }, storeIn(args))));
  const warning = await faults.attempt(() => faults.warning(log, event?.happening?.type === "context_start"));

  const notice = [answer?.notice, warning].filter(Boolean).join("\n") || undefined;
  const { stdout, stderr } = host.write(payload, { ...answer, notice });
  if (stdout) await faults.attempt(() => print("stdout", JSON.stringify(stdout)));
  if (stderr) await faults.attempt(() => print("stderr", stderr));
  return `${name} ${event?.happening?.type} ${answer?.context ? "advised" : "silent"}`;
}

async function answerTo(
  { happening, session_id, thread, transcript, message_key, can_advise, cwd = process.cwd() }: HookEvent,
  { name, host, log, faults }: { name: string; host: HookContract; log: SessionLog; faults: Faults },
  store: StoreOptions,
): Promise<Answer> {
  if (!happening || process.env[HEADLESS_VARIABLE] || isPausedEverywhere()) return {};
  if (session_id === undefined)
    throw new HardwonError("invalid_input", "A hook's event names no session.", "");
  const at = new Date().toISOString();
  const destination = destinationOf(store);
  // Git is asked once for each checkout, when there is time.
  const identity = await identify(cwd, {
    filesOnly: happening.type !== "context_start" && !destination.needsProjectName,
  });
  if (isExcluded(identity)) return {};

  faults.add(...noteInJobFile(session_id).map(({ message }) => message));
  const session = {
    session_id,
    thread,
    transcript,
    message_key,
    cwd,
    identity,
    destination,
    log,
    at,
    host: name,
  };
  return respond(session, happening, { ...host, can_advise }, faults);
}

/** Any other argument is ignored: a flag from another version must not break the session. */
function storeIn(args: readonly string[]): StoreOptions {
  const given = (flag: string): string | undefined =>
    args.find((arg) => arg.startsWith(`${flag}=`))?.slice(flag.length + 1) ??
    args.find((_arg, index) => args[index - 1] === flag);
  const [db, tenant] = [given("--db"), given("--tenant")];
  return { ...(db && { db }), ...(tenant && { tenant }) };
}

function payloadIn(input: Buffer): Fields {
  const payload = decoded(decodeText(input, "A hook's input"));
  if (isFields(payload)) return payload;
  throw new HardwonError("invalid_input", "A hook got no JSON object on stdin.", "");
}
