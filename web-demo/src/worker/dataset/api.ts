import { proxy, type ProxyMarked } from "comlink";
import { listSplits } from "tensorproto";
import { createProgressTracker, type OnProgress } from "../progress.ts";
import type { SourceContext } from "../source-api.ts";
import type { Verification } from "../verify.ts";
import { openSplit, type Split } from "./split.ts";
import { SplitApi } from "./split-api.ts";
import { verifySplits } from "./verify.ts";

/** The page's remote interface to a directory of shards, or to one file of Examples. */
export class DatasetApi {
  readonly #context: SourceContext;
  readonly #splits = new Map<string, Promise<{ split: Split; api: SplitApi & ProxyMarked }>>();
  #splitNames: Promise<string[]> | undefined;

  constructor(context: SourceContext) {
    this.#context = context;
  }

  /** Lists the splits, the default first. */
  listSplits(): Promise<string[]> {
    const isTraining = (name: string) => Number(/^train/i.test(name));
    const { file, source } = this.#context;
    return (this.#splitNames ??= (file ? Promise.resolve([]) : listSplits(source.files)).then(
      (names) => (names.length > 1 ? names.sort((a, b) => isTraining(b) - isTraining(a)) : [""]),
    ));
  }

  /** `name` is "" if there is no choice of split. */
  async openSplit(name: string): Promise<SplitApi & ProxyMarked> {
    return (await this.#loadSplit(name)).api;
  }

  async verify(onProgress: OnProgress): Promise<Verification> {
    const splits = [];
    for (const name of await this.listSplits()) splits.push((await this.#loadSplit(name)).split);
    return verifySplits(splits, createProgressTracker(onProgress));
  }

  #loadSplit(name: string) {
    const loaded =
      this.#splits.get(name) ??
      openSplit(this.#context, name || undefined).then((split) => ({
        split,
        api: proxy(new SplitApi(this.#context, split, name)),
      }));
    this.#splits.set(name, loaded);
    return loaded;
  }
}
