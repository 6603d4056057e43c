import { Terminal } from "lucide-react";
import type { ReactNode } from "react";
import { JOBS } from "../../../src/core/records/excerpt.ts";
import { call } from "../api/call.ts";
import type { InputOf, OutputOf } from "../api/types.ts";
import { useOperation } from "../api/use-operation.ts";
import { Badge } from "../parts/badge.tsx";
import { count, label } from "../parts/format.ts";
import { Panel } from "../parts/page.tsx";
import { Empty, Loaded } from "../parts/states.tsx";
import { Time } from "../parts/text.tsx";
import { useViewer } from "../shell/viewer.ts";
import { MakeLesson } from "./make-lesson.tsx";
import { Toggle } from "./toggle.tsx";

type Command = OutputOf<"know_how_list">["commands"][number];

const MOST_CITED = 10;

export function KnowHow({ project }: { project: string | undefined }): ReactNode {
  const list = useOperation("know_how_list", { project });
  return (
    <Loaded from={list}>
      {({ commands }) => {
        if (commands.length === 0) {
          const text =
            "A command is briefed once it has built, tested or checked this project in two sessions.";
          return <Empty Icon={Terminal} title="No know-how yet" text={text} />;
        }
        return JOBS.filter((job) => commands.some((each) => each.job === job)).map((job) => (
          <Panel key={job} title={label(job)}>
            <ul className="divided">
              {commands
                .filter((each) => each.job === job)
                .map((each) => (
                  <CommandRow key={each.id + each.command} of={each} project={project} />
                ))}
            </ul>
          </Panel>
        ));
      }}
    </Loaded>
  );
}

function CommandRow({ of, project }: { of: Command; project: string | undefined }): ReactNode {
  const { id, command, folder, sessions, last_worked, status } = of;
  const { role } = useViewer();
  return (
    <li className="row wrap">
      <div className="grow wide">
        <p className="mono">{command}</p>
        <p className="meta small">
          {folder !== "" && <span>in {folder}/</span>}
          <span>worked in {count(sessions.length, "session")}</span>
          <span>
            last on <Time at={last_worked} />
          </span>
        </p>
      </div>
      {status === "withdrawn" && <Badge>Withdrawn</Badge>}
      {status === "documented" && <Badge>In the project's instructions</Badge>}
      {role === "maintainer" && (
        <>
          <MakeLesson propose={() => call("lesson_propose", { ...ruleFor(of), project })} project={project} />
          <Toggle
            on={status !== "withdrawn"}
            off={{ verb: "Withdraw", done: "Left out of briefings from now on" }}
            back={{ verb: "Restore", done: "Back in briefings" }}
            set={(on) => call("know_how_withdraw", { id, project, off: on })}
          />
        </>
      )}
    </li>
  );
}

function ruleFor({ job, command, folder, sessions }: Command): InputOf<"lesson_propose"> {
  const how = `\`${command}\`${folder === "" ? "" : ` in ${folder}/`}`;
  const title = job === "other" ? `Run ${how} for its task` : `To ${job}, run ${how}`;
  return { kind: "rule", title, body: title, evidence: sessions.slice(0, MOST_CITED) };
}
