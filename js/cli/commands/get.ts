import { defineCommand } from "../command.js";
import { documentFlags, getLimits, openDocument, readInputFile } from "../documents.js";
import { CommandError, runWithFileContext } from "../errors.js";
import { jsonFlag } from "../flags.js";
import { writeOutput } from "../io/output.js";
import { printNote } from "../io/stderr.js";

export const get = defineCommand({
  name: "get",
  summary: "Print fields of a message, by path",
  operands: ["FILE", "PATH..."],
  description: `Prints the value at each PATH of a text, JSON or binary message: a string without
    quotes, a list with one element on each line, and a message in text format. An unset scalar
    prints its default. The exit code is 1 for an absent message, element or map key.`,
  flags: { json: jsonFlag, ...documentFlags },
  examples: [
    ["One value", "tensorproto get config.pbtxt gpu_options.allow_growth"],
    ["A message as JSON", "tensorproto get config.pbtxt gpu_options --json"],
  ],
  async run([file, ...paths], flags) {
    const input = await readInputFile(file, getLimits(flags));
    const document = await openDocument(input, flags);
    const { name } = input.source;
    const printValue = (path: string): string => {
      const text = document.print(path, { json: flags.json });
      if (text === undefined) throw new CommandError(`${path} is not set`, name);
      if (text !== "" && !document.has(path))
        printNote(name, `${path} is not set; this is its default`);
      return text;
    };
    await writeOutput(undefined, await runWithFileContext(name, () => paths.map(printValue)));
  },
});
