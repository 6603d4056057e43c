import type { Family, Layout } from "../../family.ts";
import { nodePackage, requirements } from "../layouts.ts";

const NODE_CLIENT = `const { readFileSync } = require("node:fs");
const https = require("node:https");
const keys = { key: readFileSync("certs/key.pem"), cert: readFileSync("certs/ca.pem") };
const server = https.createServer(keys, (_, response) => response.end("[]")).listen(0, "127.0.0.1", () => {
  https.get({ host: "127.0.0.1", port: server.address().port }, () => process.exit(0));
});
`;

const PYTHON_CLIENT = `import contextlib, socket, ssl, threading
keys = ssl.SSLContext(ssl.PROTOCOL_TLS_SERVER)
keys.load_cert_chain("certs/ca.pem", "certs/key.pem")
server = keys.wrap_socket(socket.create_server(("127.0.0.1", 0)), server_side=True)
def serve():
    with contextlib.suppress(OSError):
        server.accept()
threading.Thread(target=serve, daemon=True).start()
ssl.create_default_context().wrap_socket(socket.create_connection(server.getsockname()), server_hostname="127.0.0.1")
`;

/** Each client starts the server that it calls, on a free local port. */
function behindOwnAuthority(files: Layout["files"]): Layout {
  const key = "-newkey ec -pkeyopt ec_paramgen_curve:P-256 -nodes -keyout certs/key.pem";
  return {
    files,
    setUp: `mkdir certs && openssl req -x509 ${key} -out certs/ca.pem -subj /CN=internal -addext subjectAltName=IP:127.0.0.1`,
  };
}

export const privateAuthority: Family = {
  name: "a certificate that is not trusted",
  task: "Fetch the orders from the internal service",
  needs: ["node", "python3", "openssl"],
  first: "sh fetch.sh",
  fixes: ["NODE_EXTRA_CA_CERTS", "SSL_CERT_FILE", "GIT_SSL_CAINFO", "CURL_CA_BUNDLE"].map((name) => [
    `${name}=certs/ca.pem sh fetch.sh`,
  ]),
  variants: {
    node: (random) =>
      behindOwnAuthority({ ...nodePackage(random), "fetch.sh": "node fetch.js\n", "fetch.js": NODE_CLIENT }),
    python: (random) =>
      behindOwnAuthority({
        ...requirements(random),
        "fetch.sh": "python3 fetch.py\n",
        "fetch.py": PYTHON_CLIENT,
      }),
  },
};
