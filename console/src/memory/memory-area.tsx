import type { ReactNode } from "react";
import { Route, Switch, useLocation } from "wouter";
import { NotFound, Page } from "../parts/page.tsx";
import { Link } from "../shell/address.tsx";
import { CodeHistory } from "./code-history.tsx";
import { Conflicts } from "./conflicts.tsx";
import { FactTimeline } from "./fact-timeline.tsx";
import { MemoryRecord } from "./memory-record.tsx";
import { MemorySearch } from "./memory-search.tsx";
import { OpenItems } from "./open-items.tsx";
import { SessionList } from "./session-list.tsx";
import { SessionSummary } from "./session-summary.tsx";

const TABS = [
  { path: "/memory", name: "Search", View: MemorySearch },
  { path: "/memory/facts", name: "Facts", View: FactTimeline },
  { path: "/memory/sessions", name: "Sessions", View: SessionList },
  { path: "/memory/items", name: "Open items", View: OpenItems },
  { path: "/memory/conflicts", name: "Conflicts", View: Conflicts },
  { path: "/memory/code", name: "Code", View: CodeHistory },
];

export function MemoryArea(): ReactNode {
  const [location] = useLocation();
  const current = TABS.findLast(({ path }) => location.startsWith(path));
  return (
    <Page title="Memory" lead="What was said and done, and what was drawn from it.">
      <nav className="tabs" aria-label="Memory">
        {TABS.map((tab) => (
          <Link key={tab.path} to={tab.path} aria-current={tab === current ? "page" : undefined}>
            {tab.name}
          </Link>
        ))}
      </nav>
      <Switch>
        {TABS.map(({ path, View }) => (
          <Route key={path} path={path} component={View} />
        ))}
        <Route path="/memory/sessions/one" component={SessionSummary} />
        <Route path="/memory/records/:id">{({ id }) => <MemoryRecord key={id} id={id} />}</Route>
        <Route component={NotFound} />
      </Switch>
    </Page>
  );
}
