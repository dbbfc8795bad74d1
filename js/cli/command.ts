/** One `--flag`. It takes an argument if `value` is set; `parse` validates and converts that. */
export interface Flag<Value = unknown> {
  readonly short?: string;
  /** The placeholder for the argument in the help, such as `FILE`. */
  readonly value?: string;
  /** Throws a UsageError that names the expected value. */
  readonly parse?: (text: string) => Value;
  readonly repeats?: true;
  readonly help: string;
}

export type Flags = Readonly<Record<string, Flag>>;

type ValueOf<F> = F extends { parse: (text: string) => infer Value }
  ? Value
  : F extends { value: string }
    ? string
    : boolean;

export type FlagValues<F extends Flags> = {
  readonly [Name in keyof F]?: F[Name] extends { repeats: true }
    ? ValueOf<F[Name]>[]
    : ValueOf<F[Name]>;
};

export interface Command<F extends Flags = Flags> {
  readonly name: string;
  /** The line that describes the command in the overview. */
  readonly summary: string;
  /** The operands in the usage line: `FILE` is required, `[FILE]` is optional, `FILE...` repeats. */
  readonly operands: readonly string[];
  readonly description: string;
  readonly flags: F;
  readonly examples: readonly (readonly [purpose: string, line: string])[];
  /** The exit code for invalid input, if exit code 1 has another meaning. */
  readonly errorExitCode?: number;
  run(operands: string[], flags: FlagValues<F>): Promise<void>;
}

/** Gives `run` the types of the command's own flags. */
export function defineCommand<const F extends Flags>(command: Command<F>): Command {
  return command;
}
