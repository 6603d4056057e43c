import { Lock } from "lucide-react";
import type { ReactNode } from "react";
import { useLocation } from "wouter";
import { projectName } from "../parts/format.ts";
import { Page, Panel } from "../parts/page.tsx";
import { Empty } from "../parts/states.tsx";
import { Link, useParams } from "../shell/address.tsx";
import { useProjectNames, useViewer } from "../shell/viewer.ts";
import { KnowHow } from "./know-how.tsx";
import { PrecedentList } from "./precedent-list.tsx";

const TABS = { "/precedents": "Failures and fixes", "/precedents/know-how": "Know-how" };

export function PrecedentsArea(): ReactNode {
  const [location] = useLocation();
  return (
    <Page title="Precedents" lead="What worked before, quoted from sessions. Agents get it without a review.">
      <nav className="tabs few" aria-label="Precedents">
        {Object.entries(TABS).map(([path, name]) => (
          <Link key={path} to={path} aria-current={path === location ? "page" : undefined}>
            {name}
          </Link>
        ))}
      </nav>
      <InOneProject location={location} />
    </Page>
  );
}

/** Precedents and know-how never leave their project, so with several one has to be chosen. */
function InOneProject({ location }: { location: string }): ReactNode {
  const [{ role }, names, params] = [useViewer(), useProjectNames(), useParams()];
  const project = params.unfiled ? undefined : (params.project ?? names[0]);
  if (!params.project && !params.unfiled && names.length > 1) {
    return (
      <Panel title="Choose a project" aside="Each has its own">
        <ul className="choices">
          {names.map((name) => (
            <li key={name}>
              <Link to={location} params={{ ...params, project: name }}>
                {projectName(name)}
              </Link>
            </li>
          ))}
        </ul>
      </Panel>
    );
  }
  if (location.endsWith("/know-how")) return <KnowHow project={project} />;
  if (role === "maintainer") return <PrecedentList project={project} />;
  const text = "Some are held back as unsafe. Try it shows those that an agent gets.";
  return <Empty Icon={Lock} title="Only a maintainer can browse precedents" text={text} />;
}
