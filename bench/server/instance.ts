import { type ChildProcess, spawn } from "node:child_process";
import { once } from "node:events";
import { Agent, request } from "node:http";
import { resolve } from "node:path";
import { createInterface } from "node:readline";
import { json } from "node:stream/consumers";

const PATIENCE = 30_000;

export interface Answer {
  status: number;
  // biome-ignore lint/suspicious/noExplicitAny: any operation's output
  body: any;
}

/** `hardwon serve` in a process of its own, with a client that is lighter than fetch, since it shares the cores. */
export class Instance {
  private readonly agent = new Agent({ keepAlive: true });
  private readonly process: ChildProcess;
  private readonly url: string;
  private readonly token: string;

  private constructor(child: ChildProcess, url: string, token: string) {
    this.process = child;
    this.url = url;
    this.token = token;
  }

  static async start(db: string, token: string, home: string): Promise<Instance> {
    const command = [resolve("dist/cli.js"), "serve", "--port", "0", "--rate-limit", "10000000"];
    const child = spawn(process.execPath, command, {
      cwd: home,
      env: { HOME: home, HARDWON_DB: db },
      stdio: ["ignore", "pipe", "ignore"],
    });
    for await (const line of createInterface(child.stdout)) {
      const url = /http:\/\/[\d.:]+/.exec(line)?.[0];
      if (url) return new Instance(child, url, token);
    }
    throw new Error("hardwon serve ended before it listened.");
  }

  /** Getting no answer is status 0. */
  async call(operation: string, input: object): Promise<Answer> {
    const headers = { authorization: `Bearer ${this.token}`, "content-type": "application/json" };
    const sent = request(`${this.url}/api/${operation}`, {
      method: "POST",
      agent: this.agent,
      headers,
      timeout: PATIENCE,
    });
    sent.on("timeout", () => sent.destroy(new Error("No answer in time."))).end(JSON.stringify(input));
    try {
      const [response] = await once(sent, "response");
      return { status: response.statusCode, body: await json(response) };
    } catch (error) {
      return { status: 0, body: String(error) };
    }
  }

  async kill(): Promise<void> {
    if (this.process.kill("SIGKILL")) await once(this.process, "exit");
  }
}
