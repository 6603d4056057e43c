// Everything that is derived from the source and committed. With --check, it fails if any of it is stale.
import "./write-plugin.ts";
import "./write-reference.ts";
import "./write-python.ts";
