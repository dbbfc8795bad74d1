import { getTypeTag } from "../base/errors.js";
import { type Limits, pickLimits, resolveLimits } from "../base/options.js";
import { ignoreError } from "../io/content.js";
import { releaseSource } from "../io/source.js";
import { ProgressTracker } from "../io/stored-file.js";
import { isStream } from "../io/stream.js";
import type { TaskOptions } from "../io/types.js";
import { checkOptions } from "../wasm/check-options.js";
import { findEventFiles, isDirectoryHandle } from "./find-event-files.js";
import { ReadBuffer } from "./log-cursor.js";
import { registerRun } from "./resolve-runs.js";
import { createRunMethods, getRunProperties } from "./run.js";
import { RunIndex } from "./run-index.js";
import { sortByName } from "./sort-by-name.js";
import type { LogDirectory, LogOptions, LogRun, LogSource, ReloadOptions } from "./types.js";

/** A browser reads this many files at once about three times faster than one after another. */
const PREFETCH_FILE_COUNT = 24;

interface RunEntry {
  index: RunIndex;
  run?: LogRun;
}

/**
 * Reads every event file under a directory once: it keeps the scalars and hyperparameters, and the
 * location of every other value.
 */
export async function openLogDirectory(
  source: LogSource,
  options?: LogOptions,
): Promise<LogDirectory> {
  try {
    const checkedOptions = { ...checkOptions(options) };
    resolveLimits(checkedOptions);
    const loader = new LogLoader(source, pickLimits(checkedOptions));
    await loader.load(checkedOptions, 0);
    return loader.directory;
  } catch (error) {
    if (!isDirectoryHandle(source)) await releaseSource(source);
    throw error;
  }
}

/** Converts an iterable of files to an array, since an iterator could be listed only once. */
function copyFileList(source: LogSource): LogSource {
  const isList = source instanceof Iterator || /^(Set|FileList)$/.test(getTypeTag(source));
  return isList ? [...(source as Iterable<File>)] : source;
}

class LogLoader {
  readonly directory: { -readonly [Name in keyof LogDirectory]: LogDirectory[Name] } = {
    runs: [],
    corruptions: [],
    revision: 0,
    reload: (options) => {
      const result = this.#previousReload.then(() => this.#reload(options));
      this.#previousReload = result.catch(ignoreError);
      return result;
    },
  };
  #source: LogSource;
  readonly #limits: Limits;
  #entries = new Map<string, RunEntry>();
  /** Overlapping reloads run one after another. */
  #previousReload: Promise<unknown> = Promise.resolve();
  /** It stays set after a reload that fails, so that the next one reports the change. */
  #hasChanged = false;

  constructor(source: LogSource, limits: Limits) {
    this.#source = copyFileList(source);
    this.#limits = limits;
  }

  async load({ signal, onProgress }: TaskOptions, revision: number): Promise<boolean> {
    const progress = new ProgressTracker({ signal, onProgress }, undefined);
    const { filesByRun, corruptions } = await findEventFiles(this.#source, signal);
    const entries = new Map<string, RunEntry>();
    let totalBytes = 0;
    for (const [name, contents] of sortByName([...filesByRun], ([runName]) => runName)) {
      const entry = this.#entries.get(name) ?? { index: new RunIndex() };
      const fileCount = entry.index.files.length;
      if (!(await entry.index.refreshFiles(contents))) {
        entry.index = new RunIndex();
        await entry.index.refreshFiles(contents);
        this.#hasChanged = true;
      }
      this.#hasChanged ||= contents.length !== fileCount;
      for (const file of entry.index.files) totalBytes += file.pendingBytes;
      entries.set(name, entry);
    }
    this.#hasChanged ||= entries.size !== this.#entries.size;
    this.#entries = entries;
    progress.totalBytes = totalBytes || undefined;

    const options = { ...this.#limits, signal };
    const pass = { options, buffer: new ReadBuffer(), progress, revision };
    const markChanged = () => (this.#hasChanged = true);
    const files = [...entries.values()].flatMap(({ index }) => index.files);
    let position = 0;
    for (const { index } of entries.values()) {
      for (const file of files.slice(position, position + PREFETCH_FILE_COUNT)) file.prefetch();
      position += index.files.length;
      await index.scanFiles(pass, markChanged);
      for (const file of index.files) for (const item of file.corruptions) corruptions.push(item);
    }
    const hasChanged = this.#hasChanged;
    this.#hasChanged = false;
    this.directory.corruptions = corruptions;
    if (hasChanged) this.#publishRuns(revision);
    return hasChanged;
  }

  async #reload(options: ReloadOptions | undefined): Promise<boolean> {
    const { source, ...task } = checkOptions(options) ?? {};
    // A stream has been read to its end.
    if (source == null && isStream(this.#source) && !isDirectoryHandle(this.#source)) return false;
    this.#source = source == null ? this.#source : copyFileList(source);
    return this.load(task, this.directory.revision + 1);
  }

  #publishRuns(revision: number): void {
    this.directory.revision = revision;
    this.directory.runs = Array.from(this.#entries, ([name, entry]) => {
      const run = entry.run ?? createRunMethods(name, () => entry.index, this.#limits);
      const properties = getRunProperties(entry.index, this.#findParentRun(name));
      return (entry.run = registerRun(Object.assign(run, properties)));
    });
  }

  /** A parent sorts before its subdirectories, so it has been published. */
  #findParentRun(name: string): LogRun | undefined {
    if (name === ".") return undefined;
    const parentName = name.slice(0, Math.max(0, name.lastIndexOf("/"))) || ".";
    return this.#entries.get(parentName)?.run ?? this.#findParentRun(parentName);
  }
}
