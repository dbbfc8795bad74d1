import { mkdirSync } from "node:fs";
import { basename, dirname } from "node:path";
import {
  createPredictRequest,
  createSampleRequest,
  fromRestRequest,
  type Limits,
  open,
  PredictionLog,
  PredictRequest,
  type SignatureSummary,
  summarizeModel,
  toRestRequest,
  writeRecords,
} from "tensorproto";
import { defineCommand } from "../command.js";
import { CommandError, formatSuggestion, runWithFileContext, UsageError } from "../errors.js";
import { createChoiceParser, inputFlags, outputFlag, parseCount } from "../flags.js";
import { getExtension } from "../formats.js";
import { createKindError, type Input, InputReader, printVersionNote } from "../input.js";
import { checkBinaryOutput, isStdout, writeOutput } from "../io/output.js";
import { createSource } from "../io/source.js";
import type { AnyIterable, Chunk } from "../io/write.js";
import { checkOutputIsNotInput, OverwriteGuard } from "../overwrite.js";
import { escapeControlCharacters, formatAlternatives } from "../view/text.js";

const formats = ["rest", "rest-row", "binary", "text", "json", "warmup"] as const;
type RequestFormat = (typeof formats)[number];

const WARMUP_NAME = "tf_serving_warmup_requests";
const DEFAULT_SIGNATURE = "serving_default";

function parseRequestFormat(text: string): RequestFormat {
  return createChoiceParser(formats, (name) => (name === "warm-up" ? "warmup" : undefined))(text);
}

export const request = defineCommand({
  name: "request",
  summary: "Write a sample request or a warm-up file for a model",
  operands: ["MODEL", "[REQUEST]"],
  description: `Writes a PredictRequest for a signature of a SavedModel, with zeros and empty strings.
    With REQUEST, a REST body or a PredictRequest, it checks that against the signature and converts
    it instead. The formats are rest (column form), rest-row, binary, text, json (protobuf's) and
    warmup. Without --to, the name of the output decides, and standard output gets rest.`,
  flags: {
    to: {
      value: "FORMAT",
      parse: parseRequestFormat,
      help: "The format to write",
    },
    output: outputFlag,
    signature: { value: "NAME", help: `The signature (${DEFAULT_SIGNATURE}, or the only one)` },
    "model-name": { value: "NAME", help: "The name that the server has for the model" },
    "batch-size": {
      value: "N",
      parse: parseCount,
      repeats: true,
      help: "The size of an unknown first dimension (1); a warm-up file takes several",
    },
    ...inputFlags,
  },
  examples: [
    ["A body for curl", "tensorproto request mnist/1 --to rest-row"],
    [
      "A warm-up file",
      `tensorproto request mnist/1 --batch-size 1 --batch-size 8 -o ${WARMUP_NAME}`,
    ],
  ],
  async run(operands, flags) {
    const { output, "batch-size": batchSizes = [1] } = flags;
    const requestPath = operands.at(1);
    const format = flags.to ?? getOutputFormat(output);
    if (format === "binary" || format === "warmup") checkBinaryOutput(output, format);
    if (batchSizes.includes(0)) throw new UsageError("--batch-size must be at least 1");
    if (batchSizes.length > 1 && format !== "warmup") {
      throw new UsageError("only a warm-up file takes several --batch-size flags");
    }
    if (requestPath !== undefined && flags["batch-size"]) {
      throw new UsageError("--batch-size applies to a sample, not to REQUEST");
    }
    const reader = new InputReader(flags);
    const model = await reader.open(operands[0]);
    printVersionNote(model);
    const selectSignature = (name?: string) => findSignature(model, flags.signature ?? name);
    const options = { ...reader.limits, modelSpec: { name: flags["model-name"] } };
    const requests =
      requestPath === undefined
        ? await runWithFileContext(model.name, () =>
            batchSizes.map((batchSize) =>
              createSampleRequest(selectSignature(), { ...options, batchSize }),
            ),
          )
        : [
            await runWithFileContext(requestPath, () =>
              readRequest(requestPath, selectSignature, options),
            ),
          ];
    const chunks = await runWithFileContext(requestPath ?? model.name, () =>
      renderRequests(requests, format, reader.limits),
    );
    await new OverwriteGuard(model, flags.schema, () => Promise.resolve("its model")).checkOutput(
      output,
    );
    checkOutputIsNotInput(output, operands.slice(1));
    if (output !== undefined && basename(dirname(output)) === "assets.extra") {
      await runWithFileContext(output, () => mkdirSync(dirname(output), { recursive: true }));
    }
    await writeOutput(output, chunks);
  },
});

function getOutputFormat(path = "-"): RequestFormat {
  const extension = getExtension(path);
  if (isStdout(path) || extension === "json") return "rest";
  if (basename(path) === WARMUP_NAME || extension === "tfrecord") return "warmup";
  if (["pb", "binpb", "bin"].includes(extension)) return "binary";
  if (["pbtxt", "txtpb", "textproto"].includes(extension)) return "text";
  throw new UsageError(
    `the name ${JSON.stringify(path)} does not identify a format; add --to FORMAT`,
  );
}

function findSignature(model: Input, requestedName: string | undefined): SignatureSummary {
  const { type, message } = model.file;
  if (!message || (type !== "tensorflow.SavedModel" && type !== "tensorflow.MetaGraphDef")) {
    throw createKindError(model, "a SavedModel");
  }
  const { graphs } = summarizeModel(message);
  const graph = graphs.find(({ tags }) => tags.join() === "serve") ?? graphs.at(0);
  // The signatures that run a model's initializers take no requests.
  const signatures =
    graph?.signatures.filter(({ name }) => !name.startsWith("__saved_model_")) ?? [];
  const isOnly = requestedName === undefined && signatures.length === 1;
  const name = requestedName ?? DEFAULT_SIGNATURE;
  const signature = isOnly ? signatures[0] : signatures.find((other) => other.name === name);
  if (signature) return signature;
  const names = signatures.map((other) => other.name);
  const advice =
    names.length === 0
      ? "; it has none"
      : formatSuggestion(name, names) || `; --signature takes ${formatAlternatives(names)}`;
  throw new CommandError(`the model has no signature ${JSON.stringify(name)}${advice}`, model.name);
}

async function readRequest(
  path: string,
  selectSignature: (name?: string) => SignatureSummary,
  options: Limits & { modelSpec: { name: string | undefined } },
): Promise<PredictRequest> {
  const bytes = await createSource(path).readBytes(options);
  const message = await open(bytes, { ...options, type: PredictRequest }).then(
    (file) => file.message,
    (error: unknown) => {
      // A JSON object that is not protobuf's JSON is a REST body.
      if (!/^\s*\{/.test(new TextDecoder().decode(bytes.subarray(0, 0x100)))) throw error;
    },
  );
  if (!message) return fromRestRequest(bytes, selectSignature(), options);
  const stored = message as unknown as PredictRequest;
  const signature = selectSignature(stored.modelSpec?.signatureName || undefined);
  const name = options.modelSpec.name ?? stored.modelSpec?.name;
  const modelSpec = { ...stored.modelSpec, name, signatureName: signature.name };
  const checked = createPredictRequest(signature, stored.inputs, { ...options, modelSpec });
  return { ...stored, modelSpec: checked.modelSpec };
}

function renderRequests(
  requests: PredictRequest[],
  format: RequestFormat,
  limits: Limits,
): AnyIterable<Chunk> {
  const [first] = requests;
  if (format === "binary") return [PredictRequest.encode(first, limits)];
  if (format === "warmup") {
    const logs = requests.map((predictRequest) => ({ predictLog: { request: predictRequest } }));
    return writeRecords(logs, { ...limits, type: PredictionLog });
  }
  const text =
    format === "text"
      ? PredictRequest.toText(first, limits)
      : format === "json"
        ? `${PredictRequest.toJson(first, { ...limits, indent: 2 })}\n`
        : `${toRestRequest(first, { ...limits, form: format === "rest" ? "column" : "row" })}\n`;
  return [escapeControlCharacters(text)];
}
