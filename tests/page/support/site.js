// Serves the built page from a sub-path on loopback, and starts the browser that visits it.
import { existsSync, globSync, readFileSync } from "node:fs";
import { readFile } from "node:fs/promises";
import { createServer } from "node:http";
import path from "node:path";
import { fileURLToPath } from "node:url";
import { gzipSync } from "node:zlib";

export const distDirectory = fileURLToPath(new URL("../../../web-demo/dist/", import.meta.url));

const BASE = "/some/sub/path/";
const TYPES = {
  ".html": "text/html",
  ".js": "text/javascript",
  ".css": "text/css",
  ".svg": "image/svg+xml",
};

export const listBuiltFiles = () =>
  globSync(["*.{html,js,svg}", "assets/*"], { cwd: distDirectory });

/** Returns the total size of built `files`, as a server sends them. */
export function getGzippedSize(files) {
  const contents = files.map((file) => readFileSync(path.join(distDirectory, file)));
  return contents.reduce((size, content) => size + gzipSync(content).length, 0);
}

/** `requests` lists every request that the server receives, from the page or from a worker. */
export async function startServer() {
  if (!existsSync(distDirectory)) throw new Error("The page is not built. Run: npm run build");
  const requests = [];
  const server = createServer(async (request, response) => {
    if (site.isDown) return request.destroy();
    const { method, url, headers } = request;
    const hasBody = "transfer-encoding" in headers || Number(headers["content-length"]) > 0;
    const file = url.startsWith(BASE) ? url.slice(BASE.length) || "index.html" : undefined;
    const body = await readFile(path.join(distDirectory, file ?? "")).catch(() => undefined);
    requests.push({ method, file, hasBody, isFound: body !== undefined });
    if (body) response.setHeader("content-type", TYPES[path.extname(file)]);
    // An asset's name contains the hash of its content.
    if (body && file.startsWith("assets/")) response.setHeader("cache-control", "max-age=3600");
    response.writeHead(body ? 200 : 404).end(body);
  });
  await new Promise((resolve) => server.listen(0, "127.0.0.1", resolve));
  const site = {
    isDown: false,
    url: `http://127.0.0.1:${server.address().port}${BASE}`,
    requests,
    close() {
      server.closeAllConnections();
      server.close();
    },
  };
  return site;
}

/** Drops files or directories from the disk onto the page, through the DevTools protocol. */
export async function dropFiles(page, ...files) {
  const devtools = await page.context().newCDPSession(page);
  const data = { items: [], files, dragOperationsMask: 1 };
  for (const type of ["dragEnter", "dragOver", "drop"]) {
    await devtools.send("Input.dispatchDragEvent", { type, x: 200, y: 300, data });
  }
  await devtools.detach();
}
