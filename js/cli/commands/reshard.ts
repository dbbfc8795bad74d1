// The commands that copy the records of a dataset to new files.
import {
  type Dataset,
  extractImages,
  type ReshardOptions,
  reshardDataset,
  sampleDataset,
  shuffleDataset,
  splitDataset,
} from "tensorproto";
import { defineCommand } from "../command.js";
import {
  datasetInputFlags,
  type DatasetInputFlags,
  openDatasetOperands,
} from "../dataset-input.js";
import { UsageError } from "../errors.js";
import { parseCount, parseFraction, parseSize } from "../flags.js";
import { printNote } from "../io/stderr.js";
import { printLines } from "../io/stdout.js";
import { runInterruptibly } from "../io/temporary-path.js";
import {
  getShardOutputOptions,
  overwriteFlag,
  printWrittenShards,
  requireOutputPath,
  shardOutputFlags,
  type ShardOutputFlags,
} from "../shard-output.js";
import { escapeLineFeeds, formatCount } from "../view/text.js";

const OPERANDS = ["DATASET..."];
const seedFlag = {
  value: "N",
  parse: parseCount,
  help: "The same seed gives the same result (0)",
} as const;
const directoryFlag = { short: "o", value: "DIR", help: "The output directory" } as const;

/** Runs `write` so that Ctrl-C leaves no file behind. */
async function writeFromDataset<T>(
  operands: string[],
  flags: DatasetInputFlags & ShardOutputFlags,
  write: (dataset: Dataset, output: string, options: ReshardOptions) => Promise<T>,
): Promise<T> {
  const output = requireOutputPath(flags);
  const dataset = await openDatasetOperands(operands, flags);
  return runInterruptibly((signal) =>
    write(dataset, output, { ...getShardOutputOptions(flags), signal }),
  );
}

function parseSplits(text: string): Record<string, number> {
  const entries = text.split(",").map((item) => item.split("="));
  const names = new Set(entries.map(([name]) => name.trim()));
  if (names.size < entries.length || entries.some((entry) => entry.length !== 2)) {
    throw new UsageError(
      `takes distinct splits such as train=0.8,test=0.2, not ${JSON.stringify(text)}`,
    );
  }
  return Object.fromEntries(
    entries.map(([name, fraction]) => [name.trim(), parseFraction(fraction)]),
  );
}

export const reshard = defineCommand({
  name: "reshard",
  summary: "Copy a dataset to another number of shards",
  operands: OPERANDS,
  description: `Copies the records byte for byte and in order. The shards get their names only when all
    of them are complete.`,
  flags: { ...shardOutputFlags, ...datasetInputFlags },
  examples: [
    ["Into 4 shards", "tensorproto reshard train.tfrecord -o resharded/train@4"],
    ["Into one compressed file", "tensorproto reshard train.tfrecord -o all.tfrecord.gz"],
  ],
  async run(operands, flags) {
    await printWrittenShards(await writeFromDataset(operands, flags, reshardDataset));
  },
});

export const shuffle = defineCommand({
  name: "shuffle",
  summary: "Copy a dataset in a random order",
  operands: OPERANDS,
  description: `Shuffles all records uniformly. What exceeds the buffer goes through scratch files in
    the output directory.`,
  flags: {
    seed: seedFlag,
    "max-buffer-bytes": {
      value: "SIZE",
      parse: parseSize,
      help: "The records to hold in memory (32M)",
    },
    ...shardOutputFlags,
    ...datasetInputFlags,
  },
  examples: [["Into 4 shards", "tensorproto shuffle train.tfrecord --seed 7 -o shuffled/train@4"]],
  async run(operands, flags) {
    const settings = { seed: flags.seed, maxBufferBytes: flags["max-buffer-bytes"] };
    const written = await writeFromDataset(operands, flags, (dataset, output, options) =>
      shuffleDataset(dataset, output, { ...options, ...settings }),
    );
    await printWrittenShards(written);
  },
});

export const sample = defineCommand({
  name: "sample",
  summary: "Copy a random sample of a dataset",
  operands: OPERANDS,
  description: "Chooses records uniformly, without replacement, and keeps their order.",
  flags: {
    count: { short: "n", value: "N", parse: parseCount, help: "Keep N records" },
    fraction: { value: "X", parse: parseFraction, help: "Keep this fraction, such as 0.1 or 10%" },
    seed: seedFlag,
    ...shardOutputFlags,
    ...datasetInputFlags,
  },
  examples: [["100 records", "tensorproto sample train.tfrecord -n 100 -o sample.tfrecord"]],
  async run(operands, flags) {
    const { count, fraction, seed } = flags;
    if ((count === undefined) === (fraction === undefined)) {
      throw new UsageError("exactly one of --count and --fraction is required");
    }
    const written = await writeFromDataset(operands, flags, (dataset, output, options) =>
      sampleDataset(dataset, output, { ...options, count, fraction, seed }),
    );
    await printWrittenShards(written);
  },
});

export const split = defineCommand({
  name: "split",
  summary: "Divide a dataset at random, as into train and test",
  operands: OPERANDS,
  description: `Copies each record to exactly one split. The splits have exact sizes, and their records
    keep their order.`,
  flags: {
    into: {
      value: "SPLITS",
      parse: parseSplits,
      help: "Names and fractions, such as train=0.8,test=0.2",
    },
    seed: seedFlag,
    ...shardOutputFlags,
    output: directoryFlag,
    shards: { ...shardOutputFlags.shards, help: "Write N shards for each split" },
    compression: { ...shardOutputFlags.compression, help: "none, gzip or zlib" },
    ...datasetInputFlags,
  },
  examples: [
    ["80% and 20%", "tensorproto split train.tfrecord --into train=0.8,test=0.2 -o splits"],
  ],
  async run(operands, flags) {
    const { into, seed } = flags;
    if (!into) throw new UsageError("--into is required, as in --into train=0.8,test=0.2");
    const splits = await writeFromDataset(operands, flags, (dataset, output, options) =>
      splitDataset(dataset, output, into, { ...options, seed }),
    );
    for (const written of Object.values(splits)) await printWrittenShards(written);
  },
});

export const images = defineCommand({
  name: "images",
  summary: "Write the images of a dataset as files",
  operands: OPERANDS,
  description: `Writes each value of an image feature as it is stored, to a file named after the
    feature and the index of the record.`,
  flags: {
    output: directoryFlag,
    feature: { value: "NAME", help: "The feature, if several have images" },
    "name-feature": { value: "NAME", help: "Add this feature's value to each file name" },
    count: { short: "n", value: "N", parse: parseCount, help: "Stop after N files" },
    overwrite: overwriteFlag,
    ...datasetInputFlags,
  },
  examples: [
    [
      "With a feature in their names",
      "tensorproto images train.tfrecord --name-feature id -o images",
    ],
  ],
  async run(operands, flags) {
    const settings = {
      feature: flags.feature,
      nameFeature: flags["name-feature"],
      count: flags.count,
    };
    const { fileCount, unrecognizedCount } = await writeFromDataset(
      operands,
      flags,
      (dataset, output, options) => extractImages(dataset, output, { ...options, ...settings }),
    );
    const output = requireOutputPath(flags);
    if (unrecognizedCount > 0) {
      printNote(
        output,
        `wrote ${formatCount(unrecognizedCount, "value")} of no known image format as .bin`,
      );
    }
    await printLines([escapeLineFeeds(`Wrote ${formatCount(fileCount, "file")} to ${output}`)]);
  },
});
