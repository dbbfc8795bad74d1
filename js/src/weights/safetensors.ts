// Reads a safetensors file. src/weights/safetensors.cc implements the format.
import { formatName, formatValue, TensorProtoError } from "../base/errors.js";
import { checkMessageSize, type Limits, resolveLimits } from "../base/options.js";
import { readRange, type StoredFile } from "../io/stored-file.js";
import { getFullCore, runFullCall } from "../wasm/full.js";
import { copyBytesToWasm } from "../wasm/transfer.js";
import { createWeightEntry, type WeightReader, type WeightSet } from "./entry.js";
import { createNumberReader } from "./numbers.js";
import { readWeightIndex, type Weight } from "./read-index.js";

/** `head` is the start of `file`, which the probe has identified. */
export async function openSafetensors(
  file: StoredFile,
  head: Uint8Array,
  limits: Limits,
): Promise<WeightSet> {
  const dataOffset = runFullCall(undefined, () =>
    getFullCore().getSafetensorsDataOffset(copyBytesToWasm(head), head.length),
  );
  if (dataOffset > file.size) {
    const reason = `the safetensors file is truncated: its header ends at byte ${dataOffset}, but the file has ${file.size} bytes`;
    const details = { expected: String(dataOffset), actual: String(file.size) };
    throw new TensorProtoError("TRUNCATED", reason, details);
  }
  checkMessageSize(dataOffset, resolveLimits(limits));
  const start = await readRange(file, 0, dataOffset);
  const { weights, metadata } = runFullCall(limits, () =>
    readWeightIndex(
      getFullCore().parseSafetensorsHeader(
        copyBytesToWasm(start),
        start.length,
        file.size - dataOffset,
      ),
    ),
  );
  checkUniqueNames(weights);

  const createEntry = (weight: Weight) => {
    const locate = async (signal?: AbortSignal) => {
      await file.verifyContent?.(signal);
      return { file, offset: dataOffset + weight.offset };
    };
    const reader = weight.dtype ? createNumberReader(weight, locate) : createFailingReader(weight);
    return createWeightEntry(weight, [], reader, limits);
  };
  return {
    encoding: "safetensors",
    size: file.size,
    metadata,
    missingFiles: [],
    shardErrors: [],
    listEntries: () => weights.map(createEntry),
  };
}

function checkUniqueNames(weights: readonly Weight[]): void {
  const names = new Set<string>();
  for (const { name } of weights) {
    if (names.has(name)) {
      const reason = `the safetensors header has 2 tensors named ${formatName(name)}`;
      throw new TensorProtoError("CORRUPT_FILE", reason);
    }
    names.add(name);
  }
}

function createFailingReader({ unsupportedDtype }: Weight): WeightReader {
  const reason = `safetensors dtype ${formatValue(unsupportedDtype)} is not supported`;
  const rejectRead = () => Promise.reject(new TensorProtoError("UNSUPPORTED_FILE", reason));
  return { read: rejectRead, validate: rejectRead };
}
