import { defineCommand } from "../command.js";
import { destinationFlags, documentFlags, editFile } from "../documents.js";
import { printNote } from "../io/stderr.js";

export const deleteCommand = defineCommand({
  name: "delete",
  summary: "Remove fields of a message, and keep its comments",
  operands: ["FILE", "PATH..."],
  description: `Removes fields, elements or map entries of a text, JSON or binary message, and writes
    it in the same encoding. Paths apply in order, so an index refers to the list that the earlier
    paths have left. A value that is already absent is not an error.`,
  flags: { ...destinationFlags, ...documentFlags },
  examples: [["Print the config without a block", "tensorproto delete config.pbtxt gpu_options"]],
  async run([file, ...paths], flags) {
    await editFile(file, flags, (document, name) => {
      for (const path of paths) if (!document.delete(path)) printNote(name, `${path} is not set`);
    });
  },
});
