import { type AnyMessage, toJsonLines } from "tensorproto";
import { defineCommand } from "../command.js";
import { datasetFlags, expandDatasets } from "../datasets.js";
import { runWithFileContext } from "../errors.js";
import { expandLogDirectories } from "../event-logs.js";
import { allFlag, corruptionFlags, inputFlags, parseCount } from "../flags.js";
import { type Input, printDetectionNotes, InputReader } from "../input.js";
import { writeOutput } from "../io/output.js";
import { printLines } from "../io/stdout.js";
import { type AnyRecord, formatRecord } from "../view/record.js";

export const records = defineCommand({
  name: "records",
  summary: "Print or count the records of TFRecord files",
  operands: ["FILE..."],
  description: `Streams records, plain or compressed, and checks their checksums. Several files, or
    the shards of a directory, a glob or name@N, are read as one. At a corrupt record, every record before it has been printed.`,
  flags: {
    limit: { short: "n", value: "N", parse: parseCount, help: "Stop after N records" },
    skip: { value: "N", parse: parseCount, help: "Skip the first N records" },
    count: { short: "c", help: "Print only the record count" },
    json: { help: "Print a line of ProtoJSON for each" },
    features: { help: "Print a line of JSON for each, with Examples as { feature: values }" },
    raw: { help: "Do not decode: print bytes, or with --json base64" },
    all: allFlag,
    ...datasetFlags,
    ...corruptionFlags,
    ...inputFlags,
  },
  examples: [
    ["The first two", "tensorproto records train.tfrecord -n 2"],
    ["The record count", "tensorproto records train.tfrecord --count"],
    ["Features as JSON Lines", "tensorproto records train.tfrecord --features"],
  ],
  async run(paths, flags) {
    const reader = new InputReader(flags);
    const { limits, ignoreUnknown } = reader;
    const { skip = 0, limit = Infinity, features, all = false } = flags;
    const end = skip + limit;
    const raw = flags.raw ?? flags.count;
    /** The number of records read so far, over all files. */
    let readCount = 0;

    async function* readSelectedBatches(input: Input): AsyncGenerator<AnyRecord[]> {
      const batches = raw
        ? input.file.records({ ...reader.getRecordOptions(input), raw }).batches()
        : reader.readDecodedBatches(input);
      for await (const batch of batches) {
        const start = readCount;
        readCount = Math.min(readCount + batch.length, end);
        yield batch.slice(Math.max(skip - start, 0), readCount - start);
        if (readCount === end) return;
      }
    }

    let index = skip;
    const operands = await expandLogDirectories(paths);
    for (const path of await expandDatasets(operands, flags)) {
      const input = await reader.openRecords(path);
      if (!input) continue;
      if (!raw) printDetectionNotes(input);
      const type = raw ? undefined : input.file.messageType;
      const formatNextRecord = (record: AnyRecord) => [
        ...(index > skip ? [""] : []),
        ...formatRecord(index++, record, type, { all, limits }),
      ];
      const options = { ...limits, ignoreUnknown, features };
      await runWithFileContext(input.name, async () => {
        for await (const batch of readSelectedBatches(input)) {
          if (flags.count) index += batch.length;
          else if (!flags.json && !features) await printLines(batch.flatMap(formatNextRecord));
          else await writeOutput(undefined, toJsonLines(batch as AnyMessage[], type, options));
        }
      });
      if (readCount === end) break;
    }
    if (flags.count) await printLines([String(index - skip)]);
  },
});
