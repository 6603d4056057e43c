import { Compass } from "lucide-react";
import type { ReactNode } from "react";
import { Empty } from "./states.tsx";

interface PageProps {
  title: string;
  lead?: string;
  children: ReactNode;
}

export function Page({ title, lead, children }: PageProps): ReactNode {
  return (
    <div className="page stack">
      <title>{`${title} · Hardwon`}</title>
      <header>
        <h1>{title}</h1>
        {lead && <p className="muted">{lead}</p>}
      </header>
      {children}
    </div>
  );
}

interface PanelProps {
  title: string;
  /** Beside the title: a count, a legend or a control. */
  aside?: ReactNode;
  children: ReactNode;
}

export function Panel({ title, aside, children }: PanelProps): ReactNode {
  return (
    <section className="panel">
      <header>
        <h2>{title}</h2>
        {aside && <div className="muted small">{aside}</div>}
      </header>
      {children}
    </section>
  );
}

export function Stat({ name, value, note }: { name: string; value: ReactNode; note?: ReactNode }): ReactNode {
  return (
    <div className="stat">
      <span className="muted">{name}</span>
      <strong>{value}</strong>
      <span className="muted small">{note}</span>
    </div>
  );
}

/** Names beside their values. One with no value is left out. */
export function Properties({ of }: { of: Record<string, ReactNode> }): ReactNode {
  return (
    <dl className="properties">
      {Object.entries(of).map(
        ([name, value]) =>
          value && (
            <div key={name}>
              <dt>{name}</dt>
              <dd>{value}</dd>
            </div>
          ),
      )}
    </dl>
  );
}

export function NotFound(): ReactNode {
  return <Empty Icon={Compass} title="There is no such page" text="Check the address, or pick an area." />;
}
