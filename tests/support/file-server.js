import { createHash } from "node:crypto";
import { once } from "node:events";
import { createServer } from "node:http";
import { gzipSync } from "node:zlib";
import { onTestFinished } from "vitest";

/**
 * Serves a list of `{ path, file }` on 127.0.0.1 until the test ends. The result's `files` and
 * `behavior` may be changed in between, and `requests` logs what was sent. With
 * `behavior.onStall`, a request gets no response.
 */
export async function serveFiles(list, behavior = {}) {
  const files = new Map(list.map(({ path, file }) => [`/${path}`, Buffer.from(file)]));
  const requests = [];
  const server = createServer((request, response) => {
    const { ignoresRanges, compresses, omitsEtag, maxRangeBytes = Infinity } = behavior;
    const file = files.get(decodeURIComponent(request.url.split("?")[0]));
    const { method, url, headers: requestHeaders } = request;
    const sendResponse = (status, headers, body = Buffer.alloc(0)) => {
      requests.push({
        url,
        headers: requestHeaders,
        byteCount: method === "HEAD" ? 0 : body.length,
      });
      response.writeHead(status, { ...headers, "Content-Length": body.length }).end(body);
    };
    if (behavior.onStall) return behavior.onStall(response);
    if (!file) return sendResponse(behavior.missingStatus ?? 404, {});
    const headers = {
      ...(!omitsEtag && { ETag: `"${createHash("md5").update(file).digest("hex")}"` }),
      ...(compresses && { "Content-Encoding": "gzip" }),
    };
    const body = compresses ? gzipSync(file, { level: 1 }) : file;
    const range = !ignoresRanges && /^bytes=(\d+)-(\d+)$/.exec(requestHeaders.range);
    if (!range) return sendResponse(200, headers, body);
    const start = Number(range[1]);
    if (start >= body.length)
      return sendResponse(416, { "Content-Range": `bytes */${body.length}` });
    const end = Math.min(Number(range[2]) + 1, start + maxRangeBytes, body.length);
    const contentRange = `bytes ${start}-${end - 1}/${body.length}`;
    sendResponse(206, { ...headers, "Content-Range": contentRange }, body.subarray(start, end));
  });
  await once(server.listen(0, "127.0.0.1"), "listening");
  const close = () => server.close().closeAllConnections();
  onTestFinished(close);
  const getUrl = (path) => new URL(path, `http://127.0.0.1:${server.address().port}/`);
  return { files, behavior, requests, getUrl, close };
}
