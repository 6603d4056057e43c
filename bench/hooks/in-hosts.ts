// The time that Hardwon's hooks add to a command inside each real coding agent: the gap between two requests to the
// mock model, with Hardwon and without.
import { loadavg } from "node:os";
import { parseArgs } from "node:util";
import { REAL_HOSTS, type RealHostName } from "../../test/real-hosts/real-hosts.ts";
import { type SealedHome, sealedHome } from "../../test/real-hosts/sealed-home.ts";

const { values, positionals } = parseArgs({
  options: { calls: { type: "string", default: "20" } },
  allowPositionals: true,
});

console.log("| Host | Without | With | Added, median | Added, fastest | Load |\n|---|---|---|---|---|---|");
for (const name of (positionals.length > 0 ? positionals : Object.keys(REAL_HOSTS)) as RealHostName[]) {
  const sealed = await sealedHome(name);
  try {
    const bare = await gapsIn(sealed);
    await sealed.hardwon("init", "--yes");
    await sealed.trustHooks();
    await sealed.hardwon("retain", "The store exists.");
    const hooked = await gapsIn(sealed);
    const { tool_calls } = (await sealed.hardwon("status", "--json")).json();
    if (tool_calls !== Number(values.calls)) throw new Error(`${name}: ${tool_calls} calls were captured.`);

    const times = [bare.median, hooked.median, hooked.median - bare.median, hooked.fastest - bare.fastest];
    console.log(
      `| ${[name, ...times.map((ms) => `${ms.toFixed(0)} ms`), loadavg()[0]?.toFixed(1)].join(" | ")} |`,
    );
  } finally {
    await sealed.close();
  }
}

async function gapsIn({ session, host }: SealedHome): Promise<{ fastest: number; median: number }> {
  const calls = Array.from({ length: Number(values.calls) }, (_, index) => host.shell(`echo step ${index}`));
  const times = (await session("Count the steps", ...calls)).map(({ at }) => at);
  const gaps = times
    .slice(1)
    .map((at, index) => at - Number(times[index]))
    .sort((a, b) => a - b);
  return { fastest: Number(gaps[0]), median: Number(gaps[Math.floor(gaps.length / 2)]) };
}
