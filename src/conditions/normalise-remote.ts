const URL_FORM = /^([a-z][a-z\d+.-]*):\/\/(?:[^/]*@)?([^/:@]+)(?::[^/]*)?\/(.+)$/i;
const SCP_FORM = /^(?:[^\s/@]+@([^\s/:@]+)|([^\s/:@]+\.[^\s/:@]+)):(.+)$/;
const BARE_FORM = /^((?:[a-z\d-]+\.)+[a-z][a-z\d-]*)(?::\d+)?\/(.+)$/i;

/** Room for an access token in the address. The patterns take quadratic time, so nothing longer is tried. */
const LONGEST_REMOTE = 4096;

/** Hosts that serve the same repositories as another, over SSH. */
const MAIN_HOSTS = new Map([
  ["ssh.github.com", "github.com"],
  ["altssh.gitlab.com", "gitlab.com"],
  ["altssh.bitbucket.org", "bitbucket.org"],
  ["ssh.dev.azure.com", "dev.azure.com"],
]);

/**
 * A git remote in any spelling as `host/owner/repo`, with no scheme, credentials, port or `.git`.
 * Undefined for whatever is not on a host, such as a plain name or a folder.
 */
export function normaliseRemote(remote: string): string | undefined {
  if (remote.length > LONGEST_REMOTE) return undefined;
  const [givenHost, givenPath] = splitRemote(remote.trim());
  if (!givenHost || !givenPath) return undefined;
  const plainHost = givenHost.toLowerCase().replace(/^www\./, "");
  const host = MAIN_HOSTS.get(plainHost) ?? plainHost;
  const segments = (givenPath.toLowerCase().split(/[?#]/)[0] ?? "").split("/").filter(Boolean);
  const named =
    host === "dev.azure.com"
      ? segments.filter((segment) => segment !== "v3" && segment !== "_git")
      : segments;
  const path = named.join("/").replace(/\.git$/, "");
  return path ? `${host}/${path}` : undefined;
}

function splitRemote(remote: string): [host?: string, path?: string] {
  const url = URL_FORM.exec(remote);
  if (url) return url[1]?.toLowerCase() === "file" ? [] : [url[2], url[3]];
  if (remote.includes("://")) return [];
  const bare = BARE_FORM.exec(remote);
  if (bare) return [bare[1], bare[2]];
  const scp = SCP_FORM.exec(remote);
  return scp ? [scp[1] ?? scp[2], scp[3]] : [];
}
