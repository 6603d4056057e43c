import type { ComponentProps, ReactNode } from "react";
import { isReady, useReady } from "../api/decisions.ts";

type DecideButtonProps = Omit<ComponentProps<"button">, "onClick"> & { act: (() => void) | undefined };

/** A button that decides at once. The second click of a double click does nothing, whichever button it lands on. */
export function DecideButton({ act, className = "button", ...rest }: DecideButtonProps): ReactNode {
  const ready = useReady();
  return (
    <button
      type="button"
      className={className}
      disabled={!act || !ready}
      onClick={({ detail: clicks }) => clicks <= 1 && isReady() && act?.()}
      {...rest}
    />
  );
}
