import {
  keepPreviousData,
  type UseMutationResult,
  type UseQueryResult,
  useMutation,
  useQuery,
} from "@tanstack/react-query";
import { type CallError, call } from "./call.ts";
import { refreshAfterChange } from "./queries.ts";
import type { InputOf, OperationName, OutputOf } from "./types.ts";

export type Reading<Data> = UseQueryResult<Data, CallError>;

interface ReadOptions {
  enabled?: boolean;
  /** Go on showing the last answer while the next one loads, as a list does when its filter changes. */
  keep?: boolean;
  /** It reads the whole store, so coming back to the window is no reason to ask again. */
  costly?: boolean;
}

export function useOperation<Name extends OperationName>(
  name: Name,
  input: InputOf<Name>,
  { enabled = true, keep = false, costly = false }: ReadOptions = {},
): Reading<OutputOf<Name>> {
  return useQuery<OutputOf<Name>, CallError>({
    queryKey: [name, input],
    queryFn: ({ signal }) => call(name, input, signal),
    enabled,
    refetchOnWindowFocus: !costly,
    placeholderData: keep ? (keepPreviousData as never) : undefined,
  });
}

/** A change to the store. Whatever is on screen is read again afterwards, since even a refusal means it may be stale. */
export function useChange<Result, Input = void>(
  change: (input: Input) => Promise<Result>,
): UseMutationResult<Result, CallError, Input> {
  return useMutation({ mutationFn: change, onSettled: refreshAfterChange });
}
