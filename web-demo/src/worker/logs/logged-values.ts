// One image, clip, text, histogram or precision-recall curve, as the page displays it.
import type { Bucket, LogRun, PrCurve, RunValue } from "tensorproto";
import { type Chart, createAxis, createPoints } from "./chart.ts";
import { findNearestIndex, getPositions } from "./positions.ts";

export type ValueKind = "histogram" | "image" | "audio" | "text" | "prCurve";

export type ValueContent =
  | { readonly kind: "image" | "audio"; readonly blobs: Blob[] }
  | { readonly kind: "text"; readonly rows: string[][] }
  | { readonly kind: "histogram"; readonly buckets: Bucket[] }
  | { readonly kind: "prCurve"; readonly chart: Chart };

export interface DisplayedValue extends Pick<RunValue, "step" | "wallTime" | "preempted"> {
  readonly index: number;
  readonly content: ValueContent;
  /** Whether `content` omits a part of the value. */
  readonly isTruncated: boolean;
}

/** Selects the value at `index`, or else the one nearest to `step`, or else the last. */
export interface ValueSelector {
  readonly index?: number | undefined;
  readonly step?: bigint | undefined;
}

const MAX_BLOB_COUNT = 32;
const MAX_TEXT_CELLS = 400;
const MAX_TEXT_LENGTH = 20_000;
const MAX_CURVE_POINTS = 2000;

export async function readDisplayedValue(
  { run, runIndex, tag }: { run: LogRun; runIndex: number; tag: string },
  kind: ValueKind,
  selector: ValueSelector,
): Promise<DisplayedValue> {
  const series = await run.readSteps(tag, { kind });
  const target = Number(selector.step ?? NaN);
  const index = selector.index ?? findNearestIndex(getPositions(series, "step"), target);
  const [value] = await Array.fromAsync(run.readValues(tag, { kind, indices: [index] }));
  const { step, wallTime, preempted } = value;
  return { index, step, wallTime, preempted, ...createContent(value, runIndex) };
}

function createContent(
  value: RunValue,
  runIndex: number,
): Pick<DisplayedValue, "content" | "isTruncated"> {
  switch (value.kind) {
    case "image":
    case "audio": {
      const items = value.kind === "image" ? value.images : value.clips;
      const blobs = items.slice(0, MAX_BLOB_COUNT).map((bytes) => new Blob([bytes as BlobPart]));
      return { content: { kind: value.kind, blobs }, isTruncated: items.length > blobs.length };
    }
    case "text":
      return createTextRows(value.text, value.shape.length < 2 ? 1 : (value.shape.at(-1) ?? 1));
    case "histogram":
      return { content: { kind: "histogram", buckets: value.buckets }, isTruncated: false };
    case "prCurve":
      return {
        content: { kind: "prCurve", chart: plotCurve(value, runIndex) },
        isTruncated: false,
      };
    default:
      throw new Error(`tag ${value.tag}: cannot display a value of the kind ${value.kind}`);
  }
}

function createTextRows(texts: readonly string[], columnCount: number) {
  const rows: string[][] = [];
  let remainingLength = MAX_TEXT_LENGTH;
  let index = 0;
  for (; index < Math.min(texts.length, MAX_TEXT_CELLS) && remainingLength >= 0; index++) {
    (rows[Math.floor(index / columnCount)] ??= []).push(texts[index].slice(0, remainingLength));
    remainingLength -= texts[index].length;
  }
  const isTruncated = index < texts.length || remainingLength < 0;
  return { content: { kind: "text", rows } as const, isTruncated };
}

function plotCurve(curve: PrCurve, runIndex: number): Chart {
  const stride = Math.ceil(curve.thresholds.length / MAX_CURVE_POINTS);
  // Precision is undefined at a threshold that no prediction reaches.
  const isPlotted = (_: number, i: number) =>
    i % stride === 0 && curve.truePositives[i] + curve.falsePositives[i] > 0;
  const axis = createAxis("value", [0, 1], 0.02);
  const [xs, ys] = [curve.recall.filter(isPlotted), curve.precision.filter(isPlotted)];
  const shapes = [{ style: "line", runIndex, points: createPoints(axis, axis, xs, ys) } as const];
  return { x: axis, y: axis, shapes, isZoomed: false };
}
