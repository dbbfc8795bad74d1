// npm run bench -- log-writer. It times writing scalars beside tensorboardX, by CPU time.
import { execFileSync } from "node:child_process";
import { mkdtempSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { createSummaryWriter } from "tensorproto";
import { formatTime, machineDescription, startTable } from "./markdown.js";
import { getPythonPath } from "./python.js";

const TAG_COUNT = 20;
const REPEAT_COUNT = 3;

// tensorboardX is at its best with the crc32c package and a long queue.
const PEER_SCRIPT = `
import sys, time, tensorboardX
directory, point_count = sys.argv[1], int(sys.argv[2])
tags = [f"train/metric_{index}" for index in range(${TAG_COUNT})]
times = []
for _ in range(${REPEAT_COUNT}):
    start = time.process_time()
    with tensorboardX.SummaryWriter(directory, max_queue=10000) as writer:
        for index in range(point_count):
            writer.add_scalar(tags[index % ${TAG_COUNT}], index / 7, index // ${TAG_COUNT})
    times.append(time.process_time() - start)
print(1000 * min(times))`;

async function timeWriter(directory, pointCount) {
  const tags = Array.from({ length: TAG_COUNT }, (_, index) => `train/metric_${index}`);
  const times = [];
  for (let repeat = 0; repeat < REPEAT_COUNT; repeat++) {
    const start = process.cpuUsage();
    const writer = await createSummaryWriter(directory);
    for (let index = 0; index < pointCount; index++) {
      writer.addScalar(tags[index % TAG_COUNT], index / 7, Math.floor(index / TAG_COUNT));
    }
    await writer.close();
    const { user, system } = process.cpuUsage(start);
    times.push((user + system) / 1000);
  }
  return Math.min(...times);
}

const python = await getPythonPath();
const directory = mkdtempSync(join(tmpdir(), "tensorproto-bench-"));
try {
  console.log(`Node ${process.version}, ${machineDescription}.\n`);
  const printRow = startTable([
    ["Benchmark", 24],
    ["Goal", 4],
    ["tensorproto", 8],
    ["tensorboardX", 8],
    ["Ratio", 5],
  ]);
  for (const pointCount of [10_000, 100_000]) {
    const ms = await timeWriter(directory, pointCount);
    const peerMs = Number(execFileSync(python, ["-c", PEER_SCRIPT, directory, pointCount]));
    const title = `Write ${pointCount.toLocaleString("en")} scalars`;
    printRow([title, "10x", formatTime(ms), formatTime(peerMs), `${(peerMs / ms).toFixed(1)}x`]);
  }
} finally {
  rmSync(directory, { recursive: true });
}
