// Opens one split of a dataset, or one file of Examples, as a list of shards.
import {
  type AnyMessageType,
  type Dataset,
  open,
  openDataset,
  TensorProtoError,
} from "tensorproto";
import { type ErrorData, toErrorData } from "../errors.ts";
import { hasExamples } from "../layout.ts";
import type { Shard } from "../records/shard.ts";
import type { SourceContext } from "../source-api.ts";

export interface DatasetShard extends Shard {
  readonly file: File;
  /** Opens this shard alone. */
  readonly openDataset: () => Promise<Dataset>;
}

export interface Split {
  readonly dataset: Dataset;
  readonly shards: readonly DatasetShard[];
  /** It is `undefined` if the records are of no known type. */
  readonly type: AnyMessageType | undefined;
  readonly hasFeatures: boolean;
  /** The error that names the missing shards. The others are read regardless. */
  readonly missingShards: ErrorData | undefined;
}

/** A shard may be corrupt, or hold no records. The largest ones are probed. */
const MAX_PROBED_SHARDS = 8;

function createShard(file: File, path: string | undefined): DatasetShard {
  const openShard = () => openDataset([{ path: path ?? file.name, file }]);
  return {
    file,
    path,
    openDataset: openShard,
    size: file.size,
    async *readRecords(options) {
      yield* (await openShard()).readRecords(options);
    },
  };
}

async function detectRecordType(shards: readonly DatasetShard[], context: SourceContext) {
  const { schema, options } = context;
  for (const { file } of shards.toSorted((a, b) => b.size - a.size).slice(0, MAX_PROBED_SHARDS)) {
    try {
      const opened = await open(file, { type: options.type, schema: options.schema && schema });
      if (opened.kind === "records" && opened.messageType) return opened.messageType;
    } catch (error) {
      if (!(error instanceof TensorProtoError)) throw error;
    }
  }
  return undefined;
}

export async function openSplit(context: SourceContext, split: string | undefined): Promise<Split> {
  const { files } = context.source;
  let missingShards: ErrorData | undefined;
  const dataset = await openDataset(files, { split }).catch((error: unknown) => {
    if (!(error instanceof TensorProtoError) || error.hint !== "allowMissingShards") throw error;
    missingShards = toErrorData(error);
    return openDataset(files, { split, allowMissingShards: true });
  });
  const filesByPath = new Map(files.map(({ path, file }) => [path, file]));
  const shards = context.file
    ? [createShard(files[0].file, undefined)]
    : dataset.shards.map(({ path = "" }) => {
        const file = filesByPath.get(path);
        if (!file) throw new Error(`the source has no file at the shard path "${path}"`);
        return createShard(file, path);
      });
  const type = context.file?.messageType ?? (await detectRecordType(shards, context));
  const hasFeatures = hasExamples(type?.typeName);
  return { dataset, shards, type, hasFeatures, missingShards };
}
