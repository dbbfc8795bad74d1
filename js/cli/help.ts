import { helpFlag } from "./arguments.js";
import type { Command } from "./command.js";
import { getLineWidth } from "./io/stdout.js";
import { formatColumns, formatSection, wrapWords } from "./view/text.js";

const exitCodes = [
  ["0", "Success"],
  ["1", "A file is invalid, or cannot be read or written. From diff: the files differ"],
  ["2", "The arguments are invalid. From diff: any error"],
];

export function formatOverview(commands: readonly Command[]): string[] {
  const examples = commands.map(({ examples }) => examples[0][1]);
  return [
    "Read and write TensorFlow's protobuf data without TensorFlow.",
    "",
    "Usage: tensorproto COMMAND [ARGUMENTS] [FLAGS]",
    ...formatSection(
      "Commands:",
      formatColumns(commands.map(({ name, summary }) => [name, summary])),
    ),
    ...formatSection("Examples:", examples),
    ...formatSection("Exit codes:", formatColumns(exitCodes)),
    "",
    "A file's format is detected from its content. The name - is standard input.",
    "See `tensorproto COMMAND --help` for more, and `tensorproto --version`.",
  ];
}

export function formatCommandHelp(command: Command): string[] {
  const flags = Object.entries({ ...command.flags, help: helpFlag }).map(([name, flag]) => [
    `${flag.short ? `-${flag.short},` : "   "} --${name} ${flag.value ?? ""}`.trimEnd(),
    flag.help,
  ]);
  const examples = command.examples.flatMap(([purpose, line]) => [`# ${purpose}`, line]);
  return [
    `Usage: tensorproto ${command.name} ${command.operands.join(" ")} [FLAGS]`,
    "",
    ...wrapWords(command.description.split(/\s+/), Math.min(getLineWidth(), 80)),
    ...formatSection("Examples:", examples),
    ...formatSection("Flags:", formatColumns(flags)),
  ];
}
