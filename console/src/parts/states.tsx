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

/** Shows an answer with its warnings, or else that it is on its way, or why it isn't coming. */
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
  if (from.error) return <Failure error={from.error} retry={() => from.refetch()} />;
  if (!from.data)
    return (
      <div className="skeleton" role="progressbar" aria-label="Loading">
        {wait}
      </div>
    );
  return (
    <>
      {from.data.warnings?.map(({ message }) => (
        <Caution key={message} text={message} />
      ))}
      {children(from.data)}
    </>
  );
}

export function Failure({ error, retry }: { error: CallError; retry?: () => void }): ReactNode {
  return (
    <div className="callout bad" role="alert">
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

export function Caution({ text }: { text: string }): ReactNode {
  return (
    <div className="callout warn">
      <TriangleAlert />
      <p className="grow">
        <Prose text={text} />
      </p>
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
