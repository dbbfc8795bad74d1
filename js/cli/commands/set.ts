import { defineCommand } from "../command.js";
import { destinationFlags, documentFlags, editFile } from "../documents.js";
import { UsageError } from "../errors.js";

/** The operator is the first one outside a quoted map key. */
const ASSIGNMENT = /^((?:[^"'=]|"(?:[^"\\]|\\.)*"|'(?:[^'\\]|\\.)*')+?)(\+?=)(.*)$/s;

export const set = defineCommand({
  name: "set",
  summary: "Change fields of a message, and keep its comments",
  operands: ["FILE", "PATH=VALUE..."],
  description: `Sets fields of a text, JSON or binary message, and writes it in the same encoding.
    PATH+=VALUE appends an element. For a string field, VALUE is the string itself, with no quotes
    or escapes. For any other field it is text format: 8, true, RELU, [1, 2] or { name: "a" }. If
    one assignment fails, nothing is written.`,
  flags: {
    ...destinationFlags,
    raw: { help: "Each VALUE is text format, also for a string field" },
    ...documentFlags,
  },
  examples: [
    [
      "Print the changed config",
      "tensorproto set config.pbtxt gpu_options.visible_device_list=0,1",
    ],
    ["Append, and replace the file", "tensorproto set -i config.pbtxt device_filters+=/job:ps"],
  ],
  async run([file, ...operands], flags) {
    const assignments = operands.map(parseAssignment);
    const options = flags.raw ? { raw: true } : { coerce: true };
    await editFile(file, flags, (document) => {
      for (const { path, method, value } of assignments) document[method](path, value, options);
    });
  },
});

function parseAssignment(operand: string) {
  const match = ASSIGNMENT.exec(operand);
  if (!match) throw new UsageError(`set takes PATH=VALUE, not ${JSON.stringify(operand)}`);
  const [, path, operator, value] = match;
  return { path, method: operator === "=" ? "set" : "append", value } as const;
}
