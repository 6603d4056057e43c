import type { Workload } from "../speed/workload.ts";
import type { Instance } from "./instance.ts";
import { type Row, spread, whole } from "./row.ts";
import type { Team } from "./team.ts";

export const CLIENTS = 32;
const MIX = [...Array(6).fill("recall"), "retain", "retain", "playbook_recall", "memory_list"] as string[];

/** Each client sends its next request as soon as it has an answer, to each instance in turn. */
export async function loadRows(
  { instances, users }: Team,
  workload: Workload,
  seconds: number,
): Promise<Row[]> {
  const times = new Map(MIX.map((operation) => [operation, [] as number[]]));
  const errors: string[] = [];
  let sent = 0;

  function inputFor(operation: string, n: number): object {
    const user_id = users[Math.floor(Math.random() * users.length)];
    if (operation === "memory_list") return { user_id, limit: 20 };
    if (operation === "retain")
      return { user_id, text: workload.texts(n, 1)[0], idempotency_key: `load-${n}` };
    return { user_id, query: workload.queries[n % workload.queries.length] };
  }

  const start = performance.now();
  async function client(first: number): Promise<void> {
    for (let turn = first; performance.now() - start < seconds * 1000; turn++) {
      const n = sent++;
      const operation = MIX[n % MIX.length] as string;
      const before = performance.now();
      const { status, body } = await (instances[turn % 2] as Instance).call(
        operation,
        inputFor(operation, n),
      );
      times.get(operation)?.push(performance.now() - before);
      if (status !== 200) errors.push(`${operation}: ${status} ${JSON.stringify(body)}`);
    }
  }
  await Promise.all(Array.from({ length: CLIENTS }, (_, first) => client(first)));

  const rate = (1000 * sent) / (performance.now() - start);
  return [
    {
      measure: `Mixed load: 2 instances, ${CLIENTS} clients, ${seconds} s`,
      result: `${whole(rate)} requests a second, ${spread([...times.values()].flat())}`,
    },
    ...[...times].map(([operation, own]) => ({
      measure: `… ${whole(own.length)} × \`${operation}\``,
      result: spread(own),
    })),
    {
      measure: "… errors",
      result: [errors.length, ...errors.slice(0, 1)].join(", first "),
      target: "0",
      met: errors.length === 0,
    },
  ];
}
