import { once } from "node:events";
import { type AddressInfo, createServer, type Socket } from "node:net";
import { PGlite } from "@electric-sql/pglite";
import { vector } from "@electric-sql/pglite/vector";
import { onTestFinished } from "vitest";

/** AuthenticationOk and ReadyForQuery. */
const WELCOME = Buffer.from("R\0\0\0\x08\0\0\0\0Z\0\0\0\x05I", "latin1");
const READY_LENGTH = 6;

let shared: Promise<PGlite> | undefined;

/**
 * The URL of an empty database in PGlite, which is PostgreSQL compiled to WebAssembly. The real driver reaches
 * it over loopback. It has one session, so connections take turns, and a test can have one such database.
 */
export async function pgliteDatabase(): Promise<string> {
  shared ??= PGlite.create({ extensions: { vector } });
  const pglite = await shared;
  await pglite.exec(
    "drop extension if exists vector cascade; drop schema public cascade; create schema public",
  );

  let turns: Promise<unknown> = Promise.resolve();
  const takeTurn = () =>
    new Promise<() => void>((begin) => {
      turns = turns.then(() => new Promise<void>(begin));
    });
  const server = createServer({ noDelay: true }, (socket) => void relay(socket, pglite, takeTurn));
  await once(server.listen(0, "127.0.0.1"), "listening");
  onTestFinished(() => void server.close());
  return `postgres://postgres@127.0.0.1:${(server.address() as AddressInfo).port}/postgres?sslmode=disable`;
}

/** A connection keeps its turn until its transaction ends. */
async function relay(socket: Socket, pglite: PGlite, takeTurn: () => Promise<() => void>) {
  let endTurn: (() => void) | undefined;
  for await (const request of requests(socket)) {
    endTurn ??= await takeTurn();
    const answer = withOneReady(Buffer.from(await pglite.execProtocolRaw(request)));
    if (answer.at(-1) === "I".charCodeAt(0)) {
      endTurn();
      endTurn = undefined;
    }
    socket.write(answer);
  }
}

/** Answers the greeting, and then gathers messages up to each Query or Sync. */
async function* requests(socket: Socket): AsyncIterable<Buffer> {
  let held = Buffer.alloc(0);
  let greeted = false;
  for await (const chunk of socket) {
    if (!greeted) {
      greeted = true;
      socket.write(WELCOME);
      continue;
    }
    held = Buffer.concat([held, chunk]);
    if (!"QS".includes(messagesIn(held).at(-1)?.toString("latin1", 0, 1) ?? "none")) continue;
    yield held;
    held = Buffer.alloc(0);
  }
}

/** After an error PGlite says twice that it is ready, where a server says so once. */
function withOneReady(answer: Buffer): Buffer {
  const others = messagesIn(answer).filter((message) => message[0] !== "Z".charCodeAt(0));
  return Buffer.concat([...others, answer.subarray(-READY_LENGTH)]);
}

function messagesIn(bytes: Buffer): Buffer[] {
  const messages: Buffer[] = [];
  for (let start = 0; start + 5 <= bytes.length; ) {
    const end = start + 1 + bytes.readInt32BE(start + 1);
    if (end > bytes.length) break;
    messages.push(bytes.subarray(start, end));
    start = end;
  }
  return messages;
}
