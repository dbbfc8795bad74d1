// Infers the specs of features that hold serialized TensorProtos.
import { throwOptionError } from "../base/arguments.js";
import { formatName, TensorProtoError } from "../base/errors.js";
import { pickLimits } from "../base/options.js";
import { decodeTensor } from "../tensor/decode.js";
import { createColumn } from "./column.js";
import { parseGroup } from "./parse-group.js";
import type { DatasetReader } from "./reader.js";
import { type ChunkOptions, readDatasetChunks } from "./record-chunks.js";
import { groupRecords } from "./record-groups.js";
import { planColumns } from "./spec.js";
import { formatTensorType, mapTensorRows } from "./tensor-column.js";
import type { DatasetSpec, InferSpecOptions, TensorFeatureSpec } from "./types.js";

const GROUP_OPTIONS = { batchSize: 1024, maxBatchBytes: 0x40_0000 };

/** `storedSpec` is the inferred spec of the same records. */
export async function inferTensorSpecs(
  reader: DatasetReader,
  storedSpec: DatasetSpec,
  options: InferSpecOptions & ChunkOptions,
): Promise<Map<string, TensorFeatureSpec>> {
  const { tensorFeatures: names, sampleSize = Infinity } = options;
  if (!Array.isArray(names)) throwOptionError("tensorFeatures must be an array of names", names);
  const entries = Array.from(names, (name: unknown) => {
    if (typeof name === "string" && Object.hasOwn(storedSpec, name))
      return [name, { dtype: "string", shape: [] }] as const;
    throwOptionError("each of tensorFeatures must be a feature of the dataset", name);
  });
  const { plans, encoded } = planColumns(Object.fromEntries(entries));
  const limits = pickLimits(options);
  const parameters = { spec: encoded, columnCount: plans.length, marksMissing: false, limits };
  const chunks = readDatasetChunks(reader, { ...options, validatesExamples: true }, sampleSize);

  const specs = new Map<string, TensorFeatureSpec>();
  let firstRecord: string | undefined;
  for await (const group of groupRecords(chunks, GROUP_OPTIONS)) {
    const { file, firstRecord: index } = group.chunks[0];
    firstRecord ??= `record ${index}${file === undefined ? "" : ` of ${formatName(file)}`}`;
    const { columns } = parseGroup(group, parameters);
    plans.forEach(({ name, stored }, columnIndex) => {
      const column = createColumn(stored, group.recordCount, columns[columnIndex]);
      mapTensorRows(column, name, group, (bytes) => {
        const { dtype, shape } = decodeTensor(bytes, { ...limits, copy: false });
        const spec = specs.get(name) ?? ({ encoding: "tensor", dtype, shape } as TensorFeatureSpec);
        if (dtype !== spec.dtype || shape.length !== spec.shape.length) {
          const [expected, actual] = [spec, { dtype, shape }].map(formatTensorType);
          const reason = `the tensor is ${actual}, but those from ${firstRecord} on are ${expected}`;
          throw new TensorProtoError("WRONG_TYPE", reason, { expected, actual });
        }
        spec.shape = spec.shape.map((size, axis) => (size === shape[axis] ? size : -1));
        specs.set(name, spec);
      });
    });
  }
  return specs;
}
