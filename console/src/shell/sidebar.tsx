import {
  Activity,
  BookOpen,
  Database,
  FlaskConical,
  History,
  Inbox,
  LayoutDashboard,
  LogOut,
} from "lucide-react";
import type { ReactNode } from "react";
import { useLocation } from "wouter";
import { signOutEverywhere } from "../api/session.ts";
import { useOperation } from "../api/use-operation.ts";
import logo from "../logo.svg";
import { amount, projectName } from "../parts/format.ts";
import { useKeys } from "../parts/use-keys.ts";
import { go, Link, setParams, useProject } from "./address.tsx";
import { Shortcuts } from "./shortcuts.tsx";
import { ThemeSwitch } from "./theme-switch.tsx";
import { useProjectNames, useViewer } from "./viewer.ts";

const AREAS = [
  { path: "/", name: "Overview", Icon: LayoutDashboard },
  { path: "/review", name: "Review", Icon: Inbox },
  { path: "/lessons", name: "Lessons", Icon: BookOpen },
  { path: "/precedents", name: "Precedents", Icon: History },
  { path: "/try", name: "Try it", Icon: FlaskConical },
  { path: "/health", name: "Health", Icon: Activity },
  { path: "/memory", name: "Memory", Icon: Database },
];

export function Sidebar(): ReactNode {
  const [location] = useLocation();
  const [viewer, project] = [useViewer(), useProject()];
  const waiting = useOperation("lesson_list", { project, limit: 1 }, { keep: true }).data?.waiting ?? 0;
  const area = AREAS.findLast(({ path }) => location.startsWith(path))?.path ?? "/";
  useKeys(Object.fromEntries(AREAS.map(({ path }, index) => [index + 1, () => go(path)])));

  return (
    <header className="sidebar">
      <Link to="/" className="brand">
        <img src={logo} alt="" width={22} height={22} />
        Hardwon
      </Link>
      <ProjectPicker area={area} />
      <nav aria-label="Areas">
        {AREAS.map(({ path, name, Icon }) => (
          <Link key={path} to={path} aria-current={path === area ? "page" : undefined}>
            <Icon />
            {name}
            {path === "/review" && waiting > 0 && <span className="tally">{amount(waiting)}</span>}
          </Link>
        ))}
      </nav>
      <div className="sidebar-foot">
        <p className="viewer">
          <span className="clip" title={viewer.name}>
            {viewer.local ? "Local store" : viewer.name}
          </span>
          <span className="muted clip" title={`The ${viewer.role} role, under the ${viewer.policy} policy`}>
            {viewer.role} · {viewer.policy}
          </span>
        </p>
        <Shortcuts />
        <ThemeSwitch />
        {!viewer.local && (
          <button
            type="button"
            className="icon-button"
            aria-label="Sign out"
            title="Sign out"
            onClick={signOutEverywhere}
          >
            <LogOut />
          </button>
        )}
      </div>
    </header>
  );
}

function ProjectPicker({ area }: { area: string }): ReactNode {
  const [viewer, project] = [useViewer(), useProject()];
  const names = new Set([...useProjectNames(), ...(project ? [project] : [])]);
  const shortly = (name: string): string =>
    [...names].some((other) => other !== name && projectName(other) === projectName(name))
      ? name
      : projectName(name);
  /** What was typed and chosen stays. A page about one record has no place in another project. */
  const choose = (name: string): void =>
    /^\/(?:review|lessons|memory\/(?:records|sessions))\/./.test(location.pathname)
      ? go(area, { project: name })
      : setParams({ project: name, offset: null, cursor: null, id: null, unfiled: null });
  return (
    <select aria-label="Project" value={project ?? ""} onChange={({ target }) => choose(target.value)}>
      {viewer.projects === null && <option value="">All projects</option>}
      {[...names].map((name) => (
        <option key={name} value={name}>
          {shortly(name)}
        </option>
      ))}
    </select>
  );
}
