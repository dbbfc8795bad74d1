// The points of one run, in the form that the scanner returns them.
import { allocateOrThrow } from "../base/errors.js";
import {
  POINT_CONTENT,
  POINT_PREVIOUS,
  POINT_SERIES,
  POINT_STEP,
  POINT_WALL_TIME,
  POINT_WORDS,
  SERIES_DTYPE,
  SERIES_KIND,
  SERIES_LAST_POINT,
  SERIES_PLUGIN,
  SERIES_POINT_COUNT,
  SERIES_TAG,
  SERIES_WORDS,
  SUMMARY_KINDS,
} from "../constants.js";
import type { Content } from "../io/content.js";
import { TagTable } from "../summary/tag-table.js";
import { dtypes, type NumberDtype } from "../tensor/dtypes.js";
import { EventFile, type LoadPass } from "./event-file.js";
import type { ChunkScan } from "./scan.js";
import type { HparamValue, RunScalar, ScalarSeries, SeriesInfo } from "./types.js";

/** The points of one chunk of a file. */
interface Segment {
  readonly file: EventFile;
  /** The file offset that the ranges of its points are relative to. */
  readonly offset: number;
  /** The revision of the log directory that first had them. */
  readonly revision: number;
  /** An array of the C++ struct Point. */
  readonly points: Uint32Array<ArrayBuffer>;
  /** By the series index of a point. */
  readonly spans: Span[];
}

/** The points of one series in one segment. Each has the index of the previous one. */
interface Span {
  readonly series: IndexedSeries;
  readonly segment: Segment;
  readonly pointCount: number;
  readonly lastPointIndex: number;
}

export interface IndexedSeries extends SeriesInfo {
  pointCount: number;
  dtype: NumberDtype;
  readonly spans: Span[];
}

export interface ValueLocation {
  readonly file: EventFile;
  readonly offset: number;
  readonly size: number;
}

export class RunIndex {
  readonly tags = new TagTable();
  readonly hparams = new Map<string, HparamValue>();
  /** In order of first occurrence. */
  readonly seriesByTag = new Map<string, IndexedSeries[]>();
  /** In name order. */
  files: EventFile[] = [];
  readonly #segments: Segment[] = [];

  /** Adopts a new listing of the files. Returns false if one was deleted or rewritten. */
  async refreshFiles(contents: readonly Content[]): Promise<boolean> {
    const knownFiles = new Map(this.files.map((file) => [file.path, file]));
    const files = [];
    for (const content of contents) {
      const file = knownFiles.get(content.path ?? "");
      if (file && !(await file.refreshContent(content))) return false;
      knownFiles.delete(content.path ?? "");
      files.push(file ?? new EventFile(content));
    }
    if (knownFiles.size === 0) this.files = files;
    return knownFiles.size === 0;
  }

  /** Scans the records that are new, and calls `onChange` for each chunk that has content. */
  async scanFiles(pass: LoadPass, onChange: () => void): Promise<void> {
    for (const file of this.files) {
      await file.scan(this.tags, pass, (scan, offset) => {
        // TensorBoard shows the first hyperparameters of a run.
        for (const [name, value] of scan.hparams) {
          if (!this.hparams.has(name)) this.hparams.set(name, value);
        }
        const { points } = scan;
        if (points.length > 0) {
          this.#addSegment({ file, offset, revision: pass.revision, points, spans: [] }, scan);
        }
        if (points.length > 0 || scan.hparams.length > 0) onChange();
      });
    }
  }

  /** `values` holds the scalars; for another kind, `getLocations` has the content. */
  gatherPoints({ pointCount, spans, dtype }: IndexedSeries): ScalarSeries {
    const series = allocateSeries(pointCount, dtype);
    let end = 0;
    for (const span of this.#sortByFile(spans, ({ segment }) => segment.file)) {
      copyPoints(span, series, (end += span.pointCount));
    }
    markPreempted(series);
    return series;
  }

  /** Returns the location of each point of a series that is not scalar. */
  getLocations({ pointCount, spans }: IndexedSeries): ValueLocation[] {
    const locations = new Array<ValueLocation>(pointCount);
    let end = 0;
    for (const span of this.#sortByFile(spans, ({ segment }) => segment.file)) {
      const { file, offset, points } = span.segment;
      const start = end;
      end += span.pointCount;
      for (let i = end - 1, row = POINT_WORDS * span.lastPointIndex; i >= start; i--) {
        const range = row + POINT_CONTENT;
        locations[i] = { file, offset: offset + points[range], size: points[range + 1] };
        row = POINT_WORDS * points[row + POINT_PREVIOUS];
      }
    }
    return locations;
  }

  /** Yields the points of the `selected` scalar series in file order. */
  *listScalars(selected: readonly IndexedSeries[], afterRevision: number): Generator<RunScalar> {
    const hasNewPoints = ({ spans }: IndexedSeries) =>
      spans[spans.length - 1].segment.revision > afterRevision;
    const cursors = new Map(
      selected
        .filter(hasNewPoints)
        .map((series) => [series, { tag: series.tag, index: 0, ...this.gatherPoints(series) }]),
    );
    for (const { points, spans, revision } of this.#sortByFile(
      this.#segments,
      ({ file }) => file,
    )) {
      const spanCursors = spans.map(({ series }) => cursors.get(series));
      if (revision <= afterRevision) {
        for (const [i, cursor] of spanCursors.entries()) {
          if (cursor) cursor.index += spans[i].pointCount;
        }
        continue;
      }
      for (let row = 0; row < points.length; row += POINT_WORDS) {
        const cursor = spanCursors[points[row + POINT_SERIES]];
        if (cursor) yield getScalar(cursor.tag, cursor, cursor.index++);
      }
    }
  }

  #addSegment(segment: Segment, { series: rows }: ChunkScan): void {
    this.#segments.push(segment);
    const { names } = this.tags;
    for (let row = 0; row < rows.length; row += SERIES_WORDS) {
      const tag = names[rows[row + SERIES_TAG]];
      const kind = SUMMARY_KINDS[rows[row + SERIES_KIND] as 0] as SeriesInfo["kind"];
      const dtype = dtypes[rows[row + SERIES_DTYPE] - 1] as NumberDtype;
      const tagSeries = this.seriesByTag.get(tag) ?? [];
      let series = tagSeries.find((other) => other.kind === kind);
      if (!series) {
        const plugin = names[rows[row + SERIES_PLUGIN]];
        tagSeries.push((series = { tag, kind, plugin, pointCount: 0, dtype, spans: [] }));
        this.seriesByTag.set(tag, tagSeries);
      }
      const pointCount = rows[row + SERIES_POINT_COUNT];
      const span = { series, segment, pointCount, lastPointIndex: rows[row + SERIES_LAST_POINT] };
      if (series.dtype !== dtype) series.dtype = "float64";
      series.pointCount += pointCount;
      series.spans.push(span);
      segment.spans.push(span);
    }
  }

  /** A reload can append to any file, so the order of reading is not the order of the files. */
  #sortByFile<T>(items: readonly T[], getFile: (item: T) => EventFile): T[] {
    if (this.files.length === 1) return [...items];
    return items.toSorted((a, b) => {
      const [left, right] = [getFile(a).path, getFile(b).path];
      return left < right ? -1 : Number(left > right);
    });
  }
}

export function getScalar(tag: string, series: ScalarSeries, index: number): RunScalar {
  return {
    tag,
    step: series.steps[index],
    wallTime: series.wallTimes[index],
    kind: "scalar",
    value: series.values[index],
    dtype: series.dtype,
    preempted: series.preempted[index] === 1,
  };
}

function allocateSeries(length: number, dtype: NumberDtype): ScalarSeries {
  return allocateOrThrow(() => ({
    steps: new BigInt64Array(length),
    wallTimes: new Float64Array(length),
    values: new Float64Array(length),
    preempted: new Uint8Array(length),
    dtype,
  }));
}

/** Copies the points of a span to the indices of `series` that precede `end`. */
function copyPoints(span: Span, { steps, wallTimes, values }: ScalarSeries, end: number): void {
  const { points } = span.segment;
  // Reading a bigint allocates it, until the engine has optimized the loop.
  const words = new Int32Array(points.buffer);
  const stepHalves = new Int32Array(steps.buffer);
  const doubles = new Float64Array(points.buffer);
  const start = end - span.pointCount;
  for (let i = end - 1, row = POINT_WORDS * span.lastPointIndex; i >= start; i--) {
    stepHalves[2 * i] = words[row + POINT_STEP];
    stepHalves[2 * i + 1] = words[row + POINT_STEP + 1];
    wallTimes[i] = doubles[(row + POINT_WALL_TIME) >> 1];
    values[i] = doubles[(row + POINT_CONTENT) >> 1];
    row = POINT_WORDS * points[row + POINT_PREVIOUS];
  }
}

/** It compares the two halves of each step, which is several times faster than comparing bigints. */
function markPreempted({ steps, preempted }: ScalarSeries): void {
  const halves = new Int32Array(steps.buffer);
  for (let nextKept = halves.length - 2, i = nextKept - 2; i >= 0; i -= 2) {
    const order =
      halves[i + 1] - halves[nextKept + 1] || (halves[i] >>> 0) - (halves[nextKept] >>> 0);
    if (order < 0) nextKept = i;
    else preempted[i >> 1] = 1;
  }
}
