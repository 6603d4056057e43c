import { randomBytes } from "node:crypto";
import { digest } from "../../core/digest.ts";
import { Refusal } from "./refusal.ts";

const PAIR = /^([\w-]+)\.[\w-]{32,}$/;

/**
 * The links that open a local console. The first tab to open one sends `<token>.<a secret of its own>`, which
 * spends the token and makes that pair the tab's session. What a terminal or a browser's history kept is then useless.
 */
export class OneTimeLinks {
  private readonly unspent = new Set<string>();
  private readonly sessions = new Set<string>();

  /** The token is in the fragment, which a browser neither sends nor passes on as a referrer. */
  issue(url: string): string {
    const token = randomBytes(24).toString("base64url");
    this.unspent.add(digest(token));
    return `${url}/#token=${token}`;
  }

  /** Throws unless the secret is a tab's session, or opens one. */
  admit(secret: string): void {
    const token = PAIR.exec(secret)?.[1];
    if (token !== undefined && this.unspent.delete(digest(token))) this.sessions.add(digest(secret));
    if (this.sessions.has(digest(secret))) return;
    throw new Refusal(401, {
      code: "forbidden",
      message: "This link has been used already, or is from an earlier run.",
      hint: "Press Enter where `hardwon ui` is running to get a new one.",
    });
  }
}
