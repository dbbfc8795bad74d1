import { expect, test } from "vitest";
import { runCapped } from "../support/subprocess.js";
import { encodeTag, encodeTensorHeader, encodeVarint } from "../support/wire.js";

const MIB = 2 ** 20;

test("after a gigabyte of input, the memory is released", () => {
  async function measureMemory({ ConfigProto, decodeTensor }, head) {
    const operations = {
      text() {
        const text = Buffer.alloc(2 ** 30, "#");
        text.write("allow_soft_placement: true");
        return ConfigProto.fromText(text).allowSoftPlacement;
      },
      tensor() {
        const bytes = new Uint8Array(head.length + 2 ** 30);
        bytes.set(head);
        return decodeTensor(bytes).data.length === 2 ** 28;
      },
    };
    const before = process.memoryUsage.rss();
    const retainedBytes = {};
    for (const [name, operation] of Object.entries(operations)) {
      if (!operation()) throw new Error(`${name} was misread`);
      // The engine unmaps memory on a thread of its own, some time after a collection.
      for (let round = 0; round < 100 && !(retainedBytes[name] < 2 ** 26); round++) {
        globalThis.gc();
        await new Promise((resolve) => setTimeout(resolve, 50));
        retainedBytes[name] = process.memoryUsage.rss() - before;
      }
    }
    return retainedBytes;
  }
  const head = [...encodeTensorHeader(1, [2 ** 28]), ...encodeTag(4, 2), ...encodeVarint(2 ** 30)];
  const { text, tensor } = runCapped(measureMemory, head, { megabytes: 2950, seconds: 300 });
  expect(Math.max(text, tensor)).toBeLessThan(64 * MIB);
});
