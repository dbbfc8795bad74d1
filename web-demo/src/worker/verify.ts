// Reads a source to its end in the background, since a view reads only the data that it displays.
import { checkFile, type OpenedFile, type RecordDamage, TensorProtoError } from "tensorproto";
import { type ErrorData, toErrorData } from "./errors.ts";
import type { ProgressTracker } from "./progress.ts";

export interface Verification {
  /** For records, the number of valid ones. */
  recordCount?: number | undefined;
  /** The first `MAX_LISTED_ERRORS` of `errorCount` errors. */
  readonly errors: ErrorData[];
  errorCount: number;
}

/** Sending more to the page would block its main thread. */
const MAX_LISTED_ERRORS = 2000;

/** Runs `verify`, which returns the record count, and collects the errors that it reports or throws. */
export async function collectErrors(
  verify: (onDamage: (damage: Pick<RecordDamage, "error">) => void) => Promise<number | undefined>,
): Promise<Verification> {
  const result: Verification = { errors: [], errorCount: 0 };
  const addError = ({ error }: Pick<RecordDamage, "error">) => {
    if (result.errorCount++ < MAX_LISTED_ERRORS) result.errors.push(toErrorData(error));
  };
  try {
    result.recordCount = await verify(addError);
  } catch (error) {
    if (!(error instanceof TensorProtoError)) throw error;
    addError({ error });
  }
  return result;
}

export function verifyFile(file: OpenedFile, tracker: ProgressTracker): Promise<Verification> {
  return collectErrors(async (onDamage) => {
    if (file.kind !== "records") {
      await checkFile(file, tracker.taskOptions);
      return undefined;
    }
    const records = file.records({ ...tracker.taskOptions, skipDamaged: true, onDamage });
    let recordCount = 0;
    for await (const batch of records.batches()) {
      recordCount += batch.length;
      await tracker.checkCanceled();
    }
    return recordCount;
  });
}
