import { type ReactNode, useEffect, useState } from "react";
import { Prose } from "../parts/text.tsx";

const SHOWN_MS = 6000;

interface Notice {
  title: string;
  detail: string;
}

const board = new EventTarget();

/** Says what a step did, with any warnings that came back with it. */
export function notify(title: string, detail = "", warnings: readonly { message: string }[] = []): void {
  const notice: Notice = {
    title,
    detail: [detail, ...warnings.map(({ message }) => message)].join(" ").trim(),
  };
  board.dispatchEvent(new CustomEvent("notice", { detail: notice }));
}

export function Notices(): ReactNode {
  const [notice, setNotice] = useState<Notice>();

  useEffect(() => {
    let timer: number | undefined;
    const show = (event: Event): void => {
      setNotice((event as CustomEvent<Notice>).detail);
      clearTimeout(timer);
      timer = window.setTimeout(() => setNotice(undefined), SHOWN_MS);
    };
    board.addEventListener("notice", show);
    return () => board.removeEventListener("notice", show);
  }, []);

  return (
    <div role="status">
      {notice && (
        <div className="notice">
          <strong>{notice.title}</strong>
          <p className="muted">
            <Prose text={notice.detail} />
          </p>
        </div>
      )}
    </div>
  );
}
