export interface Row {
  measure: string;
  result: string;
  target?: string;
  met?: boolean;
}

export function printRow({ measure, result, target = "", met }: Row): void {
  console.log(
    `| ${measure} | ${result} | ${target}${met === undefined ? "" : met ? ": met" : ": **missed**"} |`,
  );
}

export function percentile(times: readonly number[], share: number): number {
  return times.toSorted((a, b) => a - b)[Math.floor(times.length * share)] ?? Number.NaN;
}

export function spread(times: readonly number[]): string {
  return `p50 ${percentile(times, 0.5).toFixed(1)} ms, p99 ${percentile(times, 0.99).toFixed(1)} ms`;
}

export function whole(value: number): string {
  return Math.round(value).toLocaleString("en-US");
}
