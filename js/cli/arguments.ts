import { parseArgs } from "node:util";
import type { Command, Flag, Flags } from "./command.js";
import { formatSuggestion, UsageError } from "./errors.js";
import { redactUrl } from "./io/urls.js";

export interface Arguments {
  readonly operands: string[];
  readonly flags: Record<string, never>;
}

/** Parses the arguments of `command`. Returns undefined if they include --help. */
export function parseArguments(command: Command, args: string[]): Arguments | undefined {
  const { tokens, positionals } = tokenizeArguments({ ...command.flags, help: helpFlag }, args);
  const received = tokens.filter((token) => token.kind === "option");
  if (received.some(({ name }) => name === "help")) return undefined;
  const flags: Record<string, unknown> = {};
  for (const { name, rawName, value, inlineValue } of received) {
    if (!Object.hasOwn(command.flags, name)) {
      const hint = name.length > 1 ? formatSuggestion(name, Object.keys(command.flags), "--") : "";
      throw new UsageError(`${command.name} has no flag ${rawName}${hint}`);
    }
    const flag = command.flags[name];
    const isNextFlag = inlineValue === false && /^-\D/.test(value);
    const parsed = parseValue(flag, rawName, isNextFlag ? undefined : value);
    flags[name] = flag.repeats ? [flags[name] ?? [], parsed].flat() : parsed;
  }
  const operands = positionals.map((text, index) => {
    const placeholder = command.operands.at(Math.min(index, command.operands.length - 1)) ?? "";
    return /VALUE|NAME|FIELD|TAG/.test(placeholder) ? text : redactUrl(text);
  });
  checkOperands(command, operands);
  return { operands, flags: flags as Arguments["flags"] };
}

export const helpFlag: Flag = { short: "h", help: "Print this help" };

// Strict mode is off, because the errors of parseArgs do not suggest the nearest flag.
function tokenizeArguments(flags: Flags, args: string[]) {
  const options = Object.fromEntries(
    Object.entries(flags).map(([name, { short, value }]) => [
      name,
      { type: value ? ("string" as const) : ("boolean" as const), ...(short && { short }) },
    ]),
  );
  return parseArgs({ args, options, strict: false, tokens: true });
}

function parseValue(flag: Flag, name: string, text: string | undefined): unknown {
  if (flag.value === undefined) {
    if (text !== undefined) throw new UsageError(`${name} takes no value`);
    return true;
  }
  if (!text) throw new UsageError(`${name} needs a value: ${name} ${flag.value}`);
  try {
    return flag.parse ? flag.parse(text) : text;
  } catch (error) {
    throw error instanceof UsageError ? new UsageError(`${name} ${error.message}`) : error;
  }
}

function checkOperands({ name, operands }: Command, received: string[]): void {
  if (received.includes("")) throw new UsageError(`${name} got an empty argument`);
  const missing = operands.slice(received.length).filter((operand) => !operand.startsWith("["));
  if (missing.length > 0) {
    throw new UsageError(`${name} needs ${missing.join(" and ").replace("...", "")}`);
  }
  if (received.length > operands.length && !operands.some((operand) => operand.includes("..."))) {
    const extra = JSON.stringify(received[operands.length]);
    const isShard = /-\d+-of-\d+/.test(extra);
    const advice = isShard ? "; quote a glob to pass it as one argument" : "";
    throw new UsageError(
      `${name} takes ${operands.join(" ")}; unexpected argument ${extra}${advice}`,
    );
  }
}
