import {
  Event,
  HParamsPluginData,
  openLogDirectory,
  toTensorProto,
  writeRecords,
} from "tensorproto";

export const LOG_NAME = "events.out.tfevents.1";

export const createEvent = (step, ...value) => ({
  wallTime: 1000 + Number(step),
  step,
  summary: { value },
});

export const createTensorValue = (tag, pluginName, tensor) => ({
  tag,
  metadata: pluginName && { pluginData: { pluginName } },
  tensor: toTensorProto(tensor),
});

/** `points` is a list of `[step, value]`. */
export const createScalarEvents = (tag, points) =>
  points.map(([step, simpleValue]) => createEvent(step, { tag, simpleValue }));

export function createHparamsEvent(values) {
  const fields = { number: "numberValue", string: "stringValue", boolean: "boolValue" };
  const hparams = Object.fromEntries(
    Object.entries(values).map(([name, value]) => [name, { [fields[typeof value]]: value }]),
  );
  const content = HParamsPluginData.encode({ sessionStartInfo: { hparams } });
  const metadata = { pluginData: { pluginName: "hparams", content } };
  return createEvent(0, { tag: "_hparams_/session_start_info", metadata });
}

export function encodeLog(events, options) {
  return new Response(writeRecords(events, { type: Event, ...options })).bytes();
}

/** Returns `{ path, file }` for each entry of `eventsByRun`. */
export function encodeRuns(eventsByRun) {
  return Array.fromAsync(Object.entries(eventsByRun), async ([run, events]) => ({
    path: `${run}/${LOG_NAME}`,
    file: await encodeLog(events),
  }));
}

export async function openRuns(eventsByRun) {
  const files = [...(await encodeRuns(eventsByRun)), { path: "notes.txt", file: new Blob([]) }];
  return (await openLogDirectory(files)).runs;
}

export async function openRun(events) {
  return (await openLogDirectory(await encodeLog(events))).runs[0];
}

export async function readSteps(run, tag = "loss") {
  return Array.from((await run.readScalarSeries(tag)).steps, Number);
}
