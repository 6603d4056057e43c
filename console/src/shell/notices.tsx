import { type ReactNode, useEffect, useState } from "react";
import { Prose } from "../parts/text.tsx";

const SHOWN_MS = 6000;
const SHOWN_WITH_OFFER_MS = 15_000;

/** What can be done about a notice, such as undoing it. */
interface Offer {
  name: string;
  act(): void;
}

interface Notice {
  title: string;
  detail: string;
  offer: Offer | undefined;
}

const board = new EventTarget();

/** Says what a step did, with any warnings that came back with it. */
export function notify(
  title: string,
  detail = "",
  warnings: readonly { message: string }[] = [],
  offer?: Offer,
): void {
  const notice: Notice = {
    title,
    detail: [detail, ...warnings.map(({ message }) => message)].join(" ").trim(),
    offer,
  };
  board.dispatchEvent(new CustomEvent("notice", { detail: notice }));
}

export function Notices(): ReactNode {
  const [notice, setNotice] = useState<Notice>();

  useEffect(() => {
    let timer: number | undefined;
    const show = (event: Event): void => {
      const { detail } = event as CustomEvent<Notice>;
      setNotice(detail);
      clearTimeout(timer);
      timer = window.setTimeout(() => setNotice(undefined), detail.offer ? SHOWN_WITH_OFFER_MS : SHOWN_MS);
    };
    board.addEventListener("notice", show);
    return () => board.removeEventListener("notice", show);
  }, []);

  function accept({ detail: clicks }: { detail: number }): void {
    if (clicks > 1) return;
    setNotice(undefined);
    notice?.offer?.act();
  }

  return (
    <div role="status">
      {notice && (
        <div className="notice">
          <div className="row">
            <strong className="grow">{notice.title}</strong>
            {notice.offer && (
              <button type="button" className="button compact" onClick={accept}>
                {notice.offer.name}
              </button>
            )}
          </div>
          <p className="muted">
            <Prose text={notice.detail} />
          </p>
        </div>
      )}
    </div>
  );
}
