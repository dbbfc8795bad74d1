// The samples of the first screen, which the library generates on demand.
import { ConfigProto, encodeTensor } from "tensorproto";
import type { SourceFile } from "../source.ts";
import { SESSION_CONFIG } from "./configs.ts";
import { createClassifier, createRequest } from "./model.ts";
import { createSunset, createWaves } from "./tensors.ts";

function createTunedConfig() {
  const config = ConfigProto.fromText(SESSION_CONFIG);
  ConfigProto.merge(config, {
    interOpParallelismThreads: 2,
    gpuOptions: { perProcessGpuMemoryFraction: 0.8, visibleDeviceList: "0,1" },
    graphOptions: { rewriteOptions: { autoMixedPrecision: "ON" } },
  });
  return ConfigProto.encode({ ...config, allowSoftPlacement: false });
}

const SAMPLES = {
  waves: () => ({ "waves.pb": createWaves() }),
  image: () => ({ "sunset.pb": encodeTensor(createSunset(96, 128)) }),
  config: () => ({ "session.pbtxt": SESSION_CONFIG }),
  request: () => ({ "request.pb": createRequest() }),
  model: () => ({ "saved_model.pb": createClassifier() }),
  examples: async () => (await import("./dataset.ts")).createShapeDataset(),
  events: async () => (await import("./logs.ts")).createSweep(),
  weights: async () => (await import("./weights.ts")).createWeightFiles(),
  pair: () => ({ "session.pbtxt": SESSION_CONFIG, "tuned.pb": createTunedConfig() }),
};

export type SampleName = keyof typeof SAMPLES;

const cache = new Map<SampleName, Promise<SourceFile[]>>();

async function createSampleFiles(name: SampleName): Promise<SourceFile[]> {
  const contents: Record<string, BlobPart> = await SAMPLES[name]();
  return Object.entries(contents).map(([path, content]) => ({
    path,
    file: new File([content], path),
  }));
}

export function getSampleFiles(name: SampleName): Promise<SourceFile[]> {
  const files = cache.get(name) ?? createSampleFiles(name);
  cache.set(name, files);
  return files;
}
