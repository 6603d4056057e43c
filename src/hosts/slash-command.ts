/** A slash command, which is a prompt under a name. */
interface SlashCommand {
  name: string;
  description: string;
  prompt: string;
}

/** How a host keeps a user's slash commands, one to a file. */
export interface CommandFiles {
  /** Within the host's folder. */
  path(name: string): string;
  text(command: SlashCommand): string;
}

/** Only a person sets it off, since a reflection costs them tokens. */
export const markdownCommands: CommandFiles = {
  path: (name) => `commands/hardwon-${name}.md`,
  text: ({ description, prompt }) =>
    `---\ndescription: ${JSON.stringify(description)}\ndisable-model-invocation: true\n---\n\n${prompt}\n`,
};
