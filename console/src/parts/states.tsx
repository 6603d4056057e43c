import { CircleAlert, type LucideIcon, SearchX, TriangleAlert } from "lucide-react";
import type { ReactNode } from "react";
import type { CallError } from "../api/call.ts";
import type { Reading } from "../api/use-operation.ts";
import { Prose } from "./text.tsx";

interface LoadedProps<Data> {
  from: Reading<Data>;
  /** What to say meanwhile, if it may take long. */
  wait?: string;
  children(data: Data): ReactNode;
}

/**
 * Shows an answer with its warnings, or else that it is on its way, or why it isn't coming. An answer that
 * can't be read again stays on screen under the reason, and so does whatever is being typed into it.
 */
export function Loaded<Data extends { warnings?: { message: string }[] }>({
  from,
  wait,
  children,
}: LoadedProps<Data>): ReactNode {
  if (from.error?.code === "not_found")
    return (
      <Empty
        Icon={SearchX}
        title={from.error.message}
        text="Check the address, and the project that is chosen."
      />
    );
  if (from.error && !from.data) return <Failure error={from.error} retry={() => from.refetch()} />;
  if (!from.data)
    return (
      <div className="skeleton" role="progressbar" aria-label="Loading">
        {wait}
      </div>
    );
  return (
    <>
      {from.error && <Failure error={from.error} retry={() => from.refetch()} quiet />}
      {from.data.warnings?.map(({ message }) => (
        <Caution key={message} text={message} />
      ))}
      {children(from.data)}
    </>
  );
}

interface FailureProps {
  error: CallError;
  retry?: (() => void) | undefined;
  /** Nobody is waiting for it, so the page isn't scrolled to it. */
  quiet?: boolean;
}

export function Failure({ error, retry, quiet }: FailureProps): ReactNode {
  return (
    <div ref={quiet ? undefined : reveal} className="callout bad" role="alert">
      <CircleAlert />
      <div className="grow">
        <strong>{error.message}</strong>
        <p>
          <Prose text={error.hint} />
        </p>
      </div>
      {retry && error.code === "unavailable" && (
        <button type="button" className="button" onClick={retry}>
          Try again
        </button>
      )}
    </div>
  );
}

function reveal(failure: HTMLElement | null): void {
  failure?.scrollIntoView({ block: "nearest" });
}

export function Caution({ text, children }: { text: string; children?: ReactNode }): ReactNode {
  return (
    <div className="callout warn">
      <TriangleAlert />
      <p className="grow">
        <Prose text={text} />
      </p>
      {children}
    </div>
  );
}

interface EmptyProps {
  Icon: LucideIcon;
  title: string;
  text: string;
  children?: ReactNode;
}

export function Empty({ Icon, title, text, children }: EmptyProps): ReactNode {
  return (
    <div className="empty">
      <Icon />
      <h2>{title}</h2>
      <p className="muted">
        <Prose text={text} />
      </p>
      {children}
    </div>
  );
}
