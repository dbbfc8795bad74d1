import { existsSync, readFileSync } from "node:fs";
import { join } from "node:path";
import {
  type CheckpointEdits,
  type CopiedCheckpoint,
  copyCheckpoint,
  copySavedModel,
  type Dtype,
  type Tensor,
} from "tensorproto";
import { defineCommand } from "../command.js";
import { CommandError, runWithFileContext, UsageError } from "../errors.js";
import { inputFlags, jsonFlag, parseSize } from "../flags.js";
import { type Input, InputReader, openCompleteModel, printDetectionNotes } from "../input.js";
import { isDirectory } from "../io/file-identity.js";
import { printNote, showProgress } from "../io/stderr.js";
import { printJson, printLines } from "../io/stdout.js";
import { runInterruptibly } from "../io/temporary-path.js";
import { checkOutputIsNotInput } from "../overwrite.js";
import { selectTensors } from "../select.js";
import { formatByteSize, formatCount } from "../view/text.js";

const MODEL_VARIABLES = /(?:^|[/\\])variables[/\\]variables(?:\.index)?$/;

export const copy = defineCommand({
  name: "copy",
  summary: "Copy weights to a checkpoint or a SavedModel, and rename, drop, cast or replace some",
  operands: ["SOURCE"],
  description: `Copies a checkpoint or a SavedModel, or converts safetensors, .npz or a TensorFlow.js
    model to a checkpoint. The object graph, and a model's graph, follow the edits. A NAME is as for
    \`tensors\`: a key or a variable's name in the source, in which * is a wildcard. The files appear
    only once they are complete.`,
  flags: {
    output: {
      short: "o",
      value: "PATH",
      help: "The checkpoint's prefix, or the model's directory",
    },
    "strip-optimizer": { help: "Drop the variables that only an optimizer uses" },
    drop: { value: "NAME", repeats: true, help: "Drop these variables" },
    rename: {
      value: "NAME=NEW",
      parse: parseAssignment,
      repeats: true,
      help: "Rename; a * in NEW is what the * in NAME matched",
    },
    cast: {
      value: "[NAME=]DTYPE",
      parse: (text: string) => parseAssignment(text.includes("=") ? text : `*=${text}`),
      repeats: true,
      help: "Cast; without a name, all floats or all integers",
    },
    replace: {
      value: "NAME=FILE",
      parse: parseAssignment,
      repeats: true,
      help: "Take the values from a file of one tensor, such as .npy",
    },
    "allow-shape-change": { help: "Permit a replacement with another shape" },
    "variables-only": { help: "Write a SavedModel's variables as a checkpoint, with no graph" },
    "max-shard-bytes": { value: "SIZE", parse: parseSize, help: "Split the data into shards" },
    json: jsonFlag,
    ...inputFlags,
  },
  examples: [
    ["A checkpoint for inference", "tensorproto copy ckpt -o slim/ckpt --strip-optimizer"],
    ["Half the size", "tensorproto copy ckpt -o half/ckpt --cast float16"],
    ["Other names", "tensorproto copy ckpt -o renamed/ckpt --rename 'bias*=head/bias*'"],
  ],
  async run([path], flags) {
    const { output } = flags;
    if (!output || output === "-") throw new UsageError("copy needs --output PATH");
    if (/\.(?:safetensors|npz|npy)$/i.test(output)) {
      throw new UsageError(`copy writes a checkpoint; \`tensorproto export\` writes ${output}`);
    }
    const reader = new InputReader(flags);
    const input = await openCompleteModel(await reader.open(path));
    printDetectionNotes(input);
    const directory = flags["variables-only"] ? undefined : findModelDirectory(input, output);
    const prefix =
      directory === undefined ? toPrefix(output) : join(directory, "variables/variables");
    checkOutputIsNotInput(getIndexPath(prefix), listIndexPaths(input));
    const edits: CheckpointEdits = {
      drop: flags.drop,
      stripOptimizer: flags["strip-optimizer"],
      rename: toRecord("rename", flags.rename),
      cast: toRecord("cast", flags.cast) as Record<string, Dtype>,
      replace: await readReplacements(toRecord("replace", flags.replace), reader),
      allowShapeChange: flags["allow-shape-change"],
    };
    const result = await runWithFileContext(input.name, () =>
      runInterruptibly((signal) => {
        const maxShardBytes = flags["max-shard-bytes"];
        const options = { ...reader.limits, maxShardBytes, signal, onProgress: showProgress };
        return directory === undefined
          ? copyCheckpoint(input.file, prefix, edits, options)
          : copySavedModel(input.file, directory, edits, options);
      }),
    );
    if (flags["strip-optimizer"] && result.dropped.length === 0) {
      printNote(input.name, "no optimizer state found");
    }
    await (flags.json
      ? printJson(result)
      : printLines([formatResult(result, directory ?? prefix)]));
  },
});

interface Assignment {
  readonly name: string;
  readonly value: string;
}

function parseAssignment(text: string): Assignment {
  const index = text.indexOf("=");
  if (index > 0 && index < text.length - 1)
    return { name: text.slice(0, index), value: text.slice(index + 1) };
  throw new UsageError(`takes a name, "=" and a value, not ${JSON.stringify(text)}`);
}

function toRecord(flag: string, assignments: Assignment[] = []): Record<string, string> {
  const values = new Map<string, string>();
  for (const { name, value } of assignments) {
    if (values.has(name)) throw new UsageError(`--${flag} has ${JSON.stringify(name)} twice`);
    values.set(name, value);
  }
  return Object.fromEntries(values);
}

/** Returns undefined if the output is a checkpoint by itself. */
function findModelDirectory({ file }: Input, output: string): string | undefined {
  if (file.kind !== "savedModel") return undefined;
  if (!MODEL_VARIABLES.test(output)) return output.endsWith(".index") ? undefined : output;
  // The variables of a model load only with the graph that was edited with them.
  const directory = output.replace(MODEL_VARIABLES, "") || ".";
  const graphPath = join(directory, "saved_model.pb");
  if (!existsSync(graphPath) || readFileSync(graphPath).equals(file.bytes)) return directory;
  const advice = `write to ${directory} to replace that model, or pass --variables-only`;
  throw new CommandError(`the output belongs to a model with another graph; ${advice}`, output);
}

function toPrefix(output: string): string {
  return /[/\\]$/.test(output) || isDirectory(output) ? join(output, "ckpt") : output;
}

function getIndexPath(prefix: string): string {
  return `${prefix.replace(/\.index$|\.data-\d+-of-\d+$/, "")}.index`;
}

function listIndexPaths({ name, file }: Input): string[] {
  const path = file.path ?? name;
  return [path, getIndexPath(path), join(path, "variables/variables.index")];
}

async function readReplacements(paths: Record<string, string>, reader: InputReader) {
  const tensors: [string, Tensor][] = [];
  for (const [name, path] of Object.entries(paths)) {
    const input = await reader.open(path);
    const entries = await selectTensors(input, []);
    if (entries.length !== 1) {
      throw new CommandError(`expected 1 tensor for --replace, got ${entries.length}`, path);
    }
    tensors.push([name, await runWithFileContext(path, () => entries[0].read())]);
  }
  return Object.fromEntries(tensors);
}

function formatResult(result: CopiedCheckpoint, output: string): string {
  const edits = (["dropped", "renamed", "cast", "replaced"] as const)
    .filter((edit) => result[edit].length > 0)
    .map((edit) => `${result[edit].length} ${edit}`);
  const totals = `${formatCount(result.variableCount, "variable")}, ${formatByteSize(result.size)}`;
  return `${output}: ${totals}${edits.length > 0 ? ` (${edits.join(", ")})` : ""}`;
}
