import { type AnyIterable, requireIterable, runWithShapeCheck } from "../base/arguments.js";
import { formatValue, TensorProtoError } from "../base/errors.js";
import type { Limits } from "../base/options.js";
import { encodeText } from "../base/utf8.js";
import type { LoggedScalar } from "../summary/types.js";
import { getElementCount } from "../tensor/facts.js";
import { isNumberTensor, normalizeTensor, type NumberTensor } from "../tensor/normalize.js";
import type { TensorInit } from "../tensor/types.js";
import { checkOptions } from "../wasm/check-options.js";
import { type Chunk, createLineChunks } from "./chunks.js";
import { checkUtf8, encodeStringRows, formatTextCell } from "./csv-cell.js";
import { getColumnCount, tryEncodeStringArray } from "./csv-strings.js";
import { formatNumber, printNumbers } from "./format.js";
import { liftDefaultLimits } from "./prepared-tensor.js";

const ELEMENTS_PER_CHUNK = 0x4000;
const SCALAR_COLUMNS = "tag,step,wall_time,value";

type ScalarRow = LoggedScalar & { readonly run?: string; readonly preempted?: boolean };

/** Yields CSV whose rows are the last dimension of the tensor. A vector is one column. */
export function toCsv(init: TensorInit, limits?: Limits): Generator<Chunk> {
  // Limits apply to the size of a tensor, which this path never computes.
  const rows = checkOptions(limits) ? undefined : tryEncodeStringArray(init);
  if (rows) return rows;
  const tensor = normalizeTensor(init, liftDefaultLimits(limits));
  const columnCount = getColumnCount(tensor.shape);
  if (isNumberTensor(tensor)) return encodeNumberRows(tensor, columnCount);
  if (tensor.dtype !== "string") {
    throw new TensorProtoError("INVALID_VALUE", `CSV cannot hold a ${tensor.dtype} tensor`);
  }
  checkUtf8(tensor.data);
  return encodeStringRows(tensor.data, columnCount);
}

/**
 * Yields CSV with the columns `tag`, `step`, `wall_time` and `value`, and then `run` and `preempted`
 * if the first scalar has those properties.
 */
export function scalarsToCsv(scalars: AnyIterable<ScalarRow>): AsyncGenerator<Chunk> {
  return encodeScalarRows(requireIterable(scalars, "scalars"));
}

async function* encodeScalarRows(scalars: AnyIterable<ScalarRow>): AsyncGenerator<Chunk> {
  let firstColumns = undefined as string | undefined;
  yield* createLineChunks(scalars, (scalar) =>
    runWithShapeCheck("a logged scalar", () => {
      const { tag, step, wallTime, value, dtype, run, preempted } = scalar;
      const columns =
        (run === undefined ? "" : ",run") + (preempted === undefined ? "" : ",preempted");
      const header = firstColumns === undefined ? `${SCALAR_COLUMNS}${columns}\n` : "";
      firstColumns ??= columns;
      if (columns !== firstColumns) {
        const property = firstColumns.includes("run") === (run !== undefined) ? "preempted" : "run";
        const reason = `scalar ${formatValue(tag)} at step ${String(step)}: expected the property ${property} on every scalar or on none`;
        throw new TensorProtoError("INVALID_ARGUMENT", reason);
      }
      const numbers = `${String(step)},${wallTime},${formatNumber(value, dtype)}`;
      const runCell = run === undefined ? "" : `,${formatTextCell(run, 4)}`;
      const preemptedCell = preempted === undefined ? "" : preempted ? ",true" : ",false";
      return `${header}${formatTextCell(tag, 0)},${numbers}${runCell}${preemptedCell}`;
    }),
  );
  if (firstColumns === undefined) yield encodeText(`${SCALAR_COLUMNS}\n`);
}

function* encodeNumberRows(tensor: NumberTensor, columnCount: number): Generator<Chunk> {
  const elementCount = getElementCount(tensor.shape);
  for (let start = 0; start < elementCount; start += ELEMENTS_PER_CHUNK) {
    const end = Math.min(start + ELEMENTS_PER_CHUNK, elementCount);
    yield encodeText(printNumbers(tensor, start, end, columnCount));
  }
}
