// A checkpoint of 5 GiB, served from disk.
import { once } from "node:events";
import { createReadStream, statSync } from "node:fs";
import { createServer } from "node:http";
import { join } from "node:path";
import { open, writeCheckpoint } from "tensorproto";
import { expect, onTestFinished, test } from "vitest";
import { createTemporaryDirectory } from "../support/directory.js";

function* generateTensors() {
  const data = new Uint8Array(2 ** 28);
  for (let i = 0; i < 20; i++) yield [`large${i}`, { data }];
  yield ["small", { data: Int32Array.of(7, 8) }];
}

test("listing fetches the index, and a read past 4 GiB only its range", async () => {
  const directory = createTemporaryDirectory();
  await writeCheckpoint(join(directory, "ckpt"), generateTensors());
  let sentBytes = 0;
  const server = createServer(({ method, url, headers }, response) => {
    const path = join(directory, url);
    const { size } = statSync(path);
    const [start, last] = headers.range.match(/\d+/g).map(Number);
    const end = Math.min(last, size - 1);
    response.writeHead(206, { "Content-Range": `bytes ${start}-${end}/${size}`, ETag: '"1"' });
    if (method === "HEAD") return response.end();
    sentBytes += end + 1 - start;
    createReadStream(path, { start, end }).pipe(response);
  });
  await once(server.listen(0, "127.0.0.1"), "listening");
  onTestFinished(() => server.close().closeAllConnections());

  const file = await open(new URL(`http://127.0.0.1:${server.address().port}/ckpt.index`));
  const entries = await Array.fromAsync(file.tensors());
  const indexSize = statSync(join(directory, "ckpt.index")).size;
  expect([entries.length, sentBytes]).toEqual([21, indexSize]);
  expect((await entries.at(-1).read()).data).toEqual(Int32Array.of(7, 8));
  expect(sentBytes).toBe(indexSize + 8);
});
