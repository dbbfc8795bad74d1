// Serves a directory on loopback, under a Content-Security-Policy.
import { readFile } from "node:fs/promises";
import { createServer } from "node:http";
import path from "node:path";
import { onTestFinished } from "vitest";

/** The minimal policy that the package needs. The image is the page's empty icon. */
export const STRICT_POLICY =
  "default-src 'none'; img-src data:; script-src 'self' 'wasm-unsafe-eval'";

const TYPES = { ".html": "text/html", ".js": "text/javascript", ".mjs": "text/javascript" };

/** The policy is a header of every file, because a worker uses the policy of its own script. */
export async function serveDirectory(directory, policy = STRICT_POLICY) {
  const server = createServer(async ({ url }, response) => {
    const file = path.join(directory, url.endsWith("/") ? `${url}index.html` : url);
    const body = await readFile(file).catch(() => undefined);
    response.writeHead(body ? 200 : 404, {
      "content-type": `${TYPES[path.extname(file)] ?? "text/plain"}; charset=utf-8`,
      "content-security-policy": policy,
    });
    response.end(body);
  });
  await new Promise((resolve) => server.listen(0, "127.0.0.1", resolve));
  onTestFinished(() => {
    server.closeAllConnections();
    server.close();
  });
  return `http://127.0.0.1:${server.address().port}`;
}
