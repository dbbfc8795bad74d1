import { toChromeTrace } from "tensorproto";
import { defineCommand } from "../command.js";
import { runWithFileContext } from "../errors.js";
import { inputFlags, outputFlag } from "../flags.js";
import { createKindError, InputReader, requireMessage } from "../input.js";
import { writeOutput } from "../io/output.js";
import { OverwriteGuard } from "../overwrite.js";
import { isProfile } from "../show/profile.js";
import { escapeControlCharacters } from "../view/text.js";

export const trace = defineCommand({
  name: "trace",
  summary: "Convert a profile to a trace that Perfetto opens",
  operands: ["FILE"],
  description: `Converts the step stats of a RunMetadata, or a profiler's .xplane.pb, to JSON in the
    Trace Event Format. \`tensorproto show\` lists the slowest ops of the same files.`,
  flags: { output: outputFlag, ...inputFlags },
  examples: [["A traced session run", "tensorproto trace run.pbtxt -o trace.json"]],
  async run([path], flags) {
    const reader = new InputReader(flags);
    const input = await reader.open(path);
    if (!isProfile(input.file)) throw createKindError(input, "a RunMetadata, StepStats or XSpace");
    const { message = {} } = requireMessage(input).file;
    const json = await runWithFileContext(input.name, () => toChromeTrace(message, reader.limits));
    const guard = new OverwriteGuard(input, flags.schema, () => Promise.resolve("its profile"));
    await guard.checkOutput(flags.output);
    await writeOutput(flags.output, [escapeControlCharacters(json)]);
  },
});
