import { createSummaryWriter } from "tensorproto";
import { createRange } from "../../ui/format.ts";

const HPARAMS = [
  { lr: 0.003, optimizer: "adam" },
  { lr: 0.001, optimizer: "adam" },
  { lr: 0.003, optimizer: "sgd" },
  { lr: 0.001, optimizer: "sgd" },
];
const POINT_COUNT = 200;
const IMAGE_SIZE = 32;

/** Returns a deterministic value from -0.5 to 0.5 that looks random. */
const getNoise = (seed: number) => ((1000 * Math.abs(Math.sin(seed * 12.9898))) % 1) - 0.5;

/** Returns a ring that emerges from noise as `error` approaches 0. */
function createImage(error: number) {
  const data = Float32Array.from({ length: IMAGE_SIZE ** 2 }, (_, i) => {
    const radius = Math.hypot((i % IMAGE_SIZE) - 15.5, Math.floor(i / IMAGE_SIZE) - 15.5);
    return (1 - error) * Math.exp(-((radius - 9) ** 2) / 8) + error * (0.5 + getNoise(i + error));
  });
  return { shape: [IMAGE_SIZE, IMAGE_SIZE], data };
}

async function createRunLog(hparams: (typeof HPARAMS)[number], seed: number): Promise<Blob> {
  const chunks: Uint8Array[] = [];
  const write = (chunk: Uint8Array) => void chunks.push(chunk);
  const writer = await createSummaryWriter(new WritableStream({ write }));
  writer.addHparams(hparams);
  const rate = Math.sqrt(hparams.lr) * (hparams.optimizer === "adam" ? 0.7 : 0.3);
  for (const i of createRange(0, POINT_COUNT + 1)) {
    const [step, time] = [50 * i, { wallTime: 1.7e9 + 1500 * seed + (12 + seed) * i }];
    const noise = getNoise(i + POINT_COUNT * seed);
    const error = Math.exp(-rate * i);
    const loss = 0.15 + 2.1 * error;
    const schedule = Math.min((i + 1) / 15, 1) * (1 + Math.cos((Math.PI * i) / POINT_COUNT));
    writer.addScalar("train/loss", loss * (1 + 0.22 * noise), step, time);
    writer.addScalar("train/accuracy", 1 - 0.38 * loss + 0.03 * noise, step, time);
    writer.addScalar("train/lr", (hparams.lr * schedule) / 2, step, time);
    if (i % 10 !== 0) continue;
    writer.addScalar("validation/loss", loss + 0.08 + i / 2000, step, time);
    const weights = Float32Array.from({ length: 600 }, (_, j) => {
      const initial = getNoise(j) + getNoise(j + 0.25) + getNoise(j + 0.5);
      return initial / 2 + (j % 3 === 0 ? -0.9 : 0.6) * (1 - error);
    });
    writer.addHistogram("dense/kernel", weights, step, time);
    if (i % 50 !== 0) continue;
    writer.addImage("reconstruction", createImage(error), step, time);
    writer.addText("notes", `Saved a checkpoint with a loss of ${loss.toFixed(3)}.`, step, time);
  }
  await writer.close();
  return new Blob(chunks as BlobPart[]);
}

/** Generates the log directory of a sweep over two optimizers and two learning rates. */
export async function createSweep(): Promise<Record<string, Blob>> {
  const files: Record<string, Blob> = {};
  for (const [seed, hparams] of HPARAMS.entries()) {
    const path = `sweep/${hparams.optimizer}-${hparams.lr}/events.out.tfevents.sample`;
    files[path] = await createRunLog(hparams, seed);
  }
  return files;
}
