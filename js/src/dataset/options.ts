import type { Limits } from "../base/options.js";
import type { TaskOptions } from "../io/types.js";
import type { RecordDamage } from "../records/types.js";

export interface DatasetDamage extends RecordDamage {
  /** The path of the shard. */
  readonly file: string | undefined;
}

/** The options of one pass over a dataset. Progress counts the stored bytes of all shards. */
export interface PassOptions extends TaskOptions, Limits {
  /**
   * The number of threads that parse records in Node.js. With 1, the calling thread does. The
   * default depends on the number of cores and the size of the dataset.
   */
  threads?: number | undefined;
  /** Continues at the next valid record after corruption, instead of throwing. */
  skipDamaged?: boolean | undefined;
  /** With `skipDamaged`, called for each skipped byte range. */
  onDamage?: ((damage: DatasetDamage) => void) | undefined;
}
