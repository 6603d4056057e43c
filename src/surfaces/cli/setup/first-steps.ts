import { join } from "node:path";
import { confirm } from "@clack/prompts";
import { localMachine } from "../../../adapters/local-machine.ts";
import { OWNER_ONLY, replaceFile } from "../../../adapters/replace-file.ts";
import { loadSettings } from "../../../adapters/settings/load-settings.ts";
import { userFolders } from "../../../adapters/user-folders.ts";
import { memoryEmbed } from "../../../operations/recall/memory-embed.ts";
import { JsonSettings } from "../../setup/json-settings.ts";
import { readSettings } from "../../setup/plan-changes.ts";
import { runLearn } from "../commands/learn.ts";
import { usesServer, withMemory } from "../connect.ts";
import type { GlobalOptions } from "../global-options.ts";
import { printResult } from "../output.ts";

/** Each of these reads a lot or downloads something, so only a person's answer sets it off, and never `--yes`. */
export async function offerFirstSteps(options: GlobalOptions): Promise<void> {
  const folders = await localMachine().transcripts.defaultFolders();
  if (
    folders.length > 0 &&
    (await confirm({ message: `Learn from the history in ${folders.join(", ")}?` })) === true
  ) {
    await runLearn([], options);
  }
  if (usesServer(options) || (await loadSettings(process.cwd())).settings.embedder !== undefined) return;
  const message =
    "Download a small embedding model from Hugging Face, so that recall goes by meaning as well as by words?";
  if ((await confirm({ message, initialValue: false })) === true) await useLocalEmbedder(options);
}

/** The setting is saved only once the model has worked. */
async function useLocalEmbedder(options: GlobalOptions): Promise<void> {
  const embedded = await withMemory(options, { embedder: "local" }, (memory) => memory.memoryEmbed());
  const path = join(userFolders().config, "config.json");
  const settings = new JsonSettings(readSettings(path).trimStart());
  settings.set(["embedder"], "local");
  replaceFile(path, settings.text, OWNER_ONLY);
  printResult(
    embedded,
    (result) => `${memoryEmbed.render(result)}\nSaved "embedder": "local" in ${path}.`,
    options,
  );
}
