import type { ReactNode } from "react";
import { setParams, useParams } from "../shell/address.tsx";
import { label } from "./format.ts";

interface FilterProps {
  name: string;
  /** What no choice is called. */
  any: string;
  options: readonly string[];
}

/** A choice that is kept as the address's parameter `name`. */
export function Filter({ name, any, options }: FilterProps): ReactNode {
  return (
    <select
      aria-label={label(name)}
      value={useParams()[name] ?? ""}
      onChange={({ target }) => setParams({ [name]: target.value, offset: null, cursor: null })}
    >
      <option value="">{any}</option>
      {options.map((option) => (
        <option key={option} value={option}>
          {label(option)}
        </option>
      ))}
    </select>
  );
}

/** The parameter's value, if it is one of the options. */
export function useChoice<Option extends string>(
  name: string,
  options: readonly Option[],
): Option | undefined {
  const value = useParams()[name];
  return options.find((option) => option === value);
}
