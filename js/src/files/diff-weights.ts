// Compares the weights of two files of any kinds.
import { pickLimits } from "../base/options.js";
import { diffDecodedTensors, diffNumberChunks, isFloatDtype } from "../diff/diff-tensors.js";
import type { Difference, DiffOptions, ValuesDifference } from "../diff/diff.js";
import { prependPath } from "../diff/difference.js";
import { pairVariables, type VariablePair } from "../diff/pair-variables.js";
import type { TaskOptions } from "../io/types.js";
import { scaleProgress } from "../tables/progress.js";
import type { TensorEntry } from "../tensor/entry.js";
import { getElementCount } from "../tensor/facts.js";
import { isNumberDtype } from "../tensor/normalize.js";
import { getElementSize, readNumberChunks } from "../tensor/read-chunks.js";
import type { Pair } from "./diff-pair.js";
import { runWithFileContext } from "./file-context.js";
import type { OpenedFile } from "./types.js";

type Options = DiffOptions & TaskOptions;

export async function* diffWeights(
  files: Pair<OpenedFile>,
  entries: Pair<readonly TensorEntry[]>,
  options: Options,
): AsyncGenerator<Difference> {
  // The names in a converted graph, such as `unknown_3`, say nothing about their origin.
  const encodings = files.map(({ encoding }) => encoding as string);
  const isConversion = encodings.includes("tfjs") && encodings[0] !== encodings[1];
  const pairs = pairVariables(entries, isConversion);
  const totalBytes = pairs.reduce((sum, pair) => sum + getComparedSize(pair), 0);
  let completedBytes = 0;
  const entryOptions: Options = {
    ...options,
    onProgress: ({ bytesRead }) =>
      options.onProgress?.({ bytesRead: completedBytes + bytesRead, totalBytes }),
  };
  for (const [a, b] of pairs) {
    const { name, variableName = b?.variableName } = (a ?? b) as TensorEntry;
    const differences: Difference[] =
      a && b
        ? await diffEntries(files, [a, b], entryOptions)
        : a
          ? [{ path: "", kind: "removed", a: formatType(a) }]
          : [{ path: "", kind: "added", b: formatType(b as TensorEntry) }];
    completedBytes += getComparedSize([a, b]);
    for (const difference of differences) {
      yield {
        ...prependPath(`variables[${JSON.stringify(name)}]`, difference),
        ...(variableName !== undefined && { variableName }),
        ...(b && b.name !== name && { nameInB: b.name }),
      };
    }
  }
}

/** Returns the size of the numbers in the first file that are compared, which measures progress. */
function getComparedSize([a, b]: VariablePair): number {
  if (!a || !b || !isNumberDtype(a.dtype) || !areComparable([a, b])) return 0;
  return getElementCount(a.shape) * getElementSize(a.dtype, true);
}

function areComparable([a, b]: Pair<TensorEntry>): boolean {
  const areNumbers = isNumberDtype(a.dtype) && isNumberDtype(b.dtype);
  return a.shape.join() === b.shape.join() && (a.dtype === b.dtype || areNumbers);
}

/** The paths of the result are relative to the tensor. */
export async function diffEntries(
  files: Pair<OpenedFile>,
  entries: Pair<TensorEntry>,
  options: Options,
): Promise<Difference[]> {
  const [a, b] = entries;
  const typeChange = { path: "", kind: "changed", a: formatType(a), b: formatType(b) } as const;
  if (!areComparable(entries)) return [typeChange];

  const { signal, onProgress } = options;
  const readOptions = { ...pickLimits(options), signal, copy: false };
  const attachTensors = (difference: Difference) =>
    addTensorReader(difference, files, entries, options);
  if (!isNumberDtype(a.dtype)) {
    const { a: left, b: right } = await readEntries(files, entries, readOptions);
    // The values are already in memory, so size limits would protect nothing.
    const diffOptions = { ...options, maxMessageBytes: Infinity, maxTensorBytes: Infinity };
    return diffDecodedTensors(left, right, diffOptions).map(attachTensors);
  }
  const hasSameDtype = a.dtype === b.dtype;
  const readChunks = (entry: TensorEntry, { path }: OpenedFile) => {
    const chunks = readNumberChunks(entry, { ...readOptions, bits: hasSameDtype });
    const next = () => runWithFileContext(path, () => chunks.next());
    return { [Symbol.asyncIterator]: () => ({ next, return: () => chunks.return(undefined) }) };
  };
  const chunks = [readChunks(a, files[0]), readChunks(b, files[1])] as const;
  const elementSize = getElementSize(a.dtype, true);
  const totalBytes = getComparedSize(entries);
  const values = await diffNumberChunks(chunks, a.shape, options, (elementCount) => {
    onProgress?.({ bytesRead: elementCount * elementSize, totalBytes });
    signal?.throwIfAborted();
  });
  // With a tolerance, the question is how close the values are, whatever their precision.
  const hasTolerance = Boolean(options.absoluteTolerance) || Boolean(options.relativeTolerance);
  const ignoresDtype = hasSameDtype || (hasTolerance && [a.dtype, b.dtype].every(isFloatDtype));
  return [...(ignoresDtype ? [] : [typeChange]), ...(values ? [attachTensors(values)] : [])];
}

/** Sets `readTensors` on a difference of numbers or strings. */
export function addTensorReader(
  difference: Difference,
  files: Pair<OpenedFile>,
  entries: Pair<TensorEntry>,
  options: DiffOptions,
): Difference {
  const [{ dtype }] = entries;
  if (difference.kind !== "values" || !(isNumberDtype(dtype) || dtype === "string")) {
    return difference;
  }
  const readTensors: ValuesDifference["readTensors"] = (task) =>
    readEntries(files, entries, { ...pickLimits(options), ...task });
  return { ...difference, readTensors };
}

async function readEntries(files: Pair<OpenedFile>, entries: Pair<TensorEntry>, options: Options) {
  const readEntry = (side: number) =>
    runWithFileContext(files[side].path, () =>
      entries[side].read({
        ...options,
        copy: false,
        onProgress: scaleProgress(options.onProgress, side, 2),
      }),
    );
  return { a: await readEntry(0), b: await readEntry(1) };
}

function formatType({ dtype, shape }: TensorEntry): string {
  return `${dtype ?? "invalid"}[${shape.join()}]`;
}
