import type { ComponentProps, ReactNode } from "react";
import { Link as RouterLink } from "wouter";
import { navigate, useSearch } from "wouter/use-browser-location";

export type Params = Record<string, string | number | null | undefined>;

/** The address's query. A page keeps its state there, so that any view of it can be linked. */
export function useParams(): Partial<Record<string, string>> {
  return Object.fromEntries(new URLSearchParams(useSearch()));
}

/** The project that the console is narrowed to. */
export function useProject(): string | undefined {
  return useParams().project || undefined;
}

/** Changes some of this page's parameters. An empty one is removed. */
export function setParams(changes: Params, { replace = false } = {}): void {
  const params = { ...Object.fromEntries(new URLSearchParams(location.search)), ...changes };
  navigate(addressOf(location.pathname, params), { replace });
}

/** Goes to another page of the same project. */
export function go(path: string, params: Params = {}, { replace = false } = {}): void {
  const project = new URLSearchParams(location.search).get("project");
  navigate(addressOf(path, { project, ...params }), { replace });
}

type LinkProps = Omit<ComponentProps<"a">, "href"> & { to: string; params?: Params };

/** A link within the console, which stays in the chosen project. */
export function Link({ to, params, ...rest }: LinkProps): ReactNode {
  return <RouterLink href={addressOf(to, { project: useProject(), ...params })} {...rest} />;
}

export function addressOf(path: string, params: Params): string {
  const given = Object.entries(params).flatMap(([name, value]) => (value ? [[name, `${value}`]] : []));
  return given.length === 0 ? path : `${path}?${new URLSearchParams(given)}`;
}
