import { decodeText } from "../../../adapters/decode-text.ts";
import { SECOND } from "../../../core/clock.ts";
import { HardwonError } from "../../../core/errors.ts";
import { decoded, type Fields, isFields } from "../../../core/fields.ts";

const PATIENCE = 2 * SECOND;

/** The JSON object on stdin. A host that never closes it is not waited for. */
export async function readPayload(): Promise<Fields> {
  const chunks: Buffer[] = [];
  await new Promise<void>((resolve) => {
    const timer = setTimeout(stop, PATIENCE);
    function stop(): void {
      clearTimeout(timer);
      process.stdin.destroy();
      resolve();
    }
    process.stdin
      .on("data", (chunk: Buffer) => chunks.push(chunk))
      .once("end", stop)
      .once("error", stop);
  });
  const payload = decoded(decodeText(Buffer.concat(chunks), "A hook's input"));
  if (isFields(payload)) return payload;
  throw new HardwonError("invalid_input", "A hook got no JSON object on stdin.", "");
}
