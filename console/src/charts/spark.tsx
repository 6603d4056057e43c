import type { ReactNode } from "react";
import { keyed } from "../parts/format.ts";
import { at } from "./plot.tsx";

const FILLED = 0.75;
/** A short history keeps narrow columns, and sits at the right. */
const FEWEST_COLUMNS = 12;

/** A count over time, small enough for a row. The figures beside it say how much. */
export function Spark({ values }: { values: readonly number[] }): ReactNode {
  const top = Math.max(1, ...values);
  const width = 1 / Math.max(FEWEST_COLUMNS, values.length);
  return (
    <svg className="spark accent" aria-hidden="true">
      {keyed(values).map(([place, value]) => (
        <rect
          key={place}
          x={at(1 - (values.length - place) * width)}
          y={at(1 - value / top)}
          width={at(width * FILLED)}
          height={at(value / top)}
        />
      ))}
    </svg>
  );
}
