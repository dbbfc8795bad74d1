import type { AnyIterable } from "../io/write.js";

/** The flags of `show` that affect its output. */
export interface ReportStyle {
  readonly all?: boolean;
  readonly json?: boolean;
  readonly raw?: boolean;
}

/** The description of a file that `show` prints, as lines or as JSON. */
export interface Report {
  formatLines(): AnyIterable<string>;
  getJson(): object | Promise<object>;
  /** The error that ended reading. It is thrown after the data before it has been shown. */
  readonly error?: Error | undefined;
}
