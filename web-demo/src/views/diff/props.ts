import type { Remote } from "comlink";
import type { ComparisonApi, DiffRequest } from "../../worker/diff/api.ts";
import type { Pair } from "../../worker/diff/operands.ts";
import type { ValuesSummary } from "../../worker/diff/values.ts";

export interface DiffProps {
  api: Remote<ComparisonApi>;
  /** The names of the two sides, which are never equal. */
  names: Pair<string>;
  request: DiffRequest;
}

export interface ValuesProps extends DiffProps {
  values: ValuesSummary;
}
