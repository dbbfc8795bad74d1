import {
  type Bucket,
  Event,
  type LoggedValue,
  type OpenedFile,
  readSummaries,
  type Summary,
} from "tensorproto";

/** Reads the summaries of single Events, out of their order in the log. */
export class SummaryReader {
  readonly #log: OpenedFile | undefined;
  /** The metadata of each tag's first value, for the events that `#events` has yielded. */
  readonly #metadataByTag = new Map<string, Summary.Value["metadata"]>();
  #events: AsyncIterator<Event, undefined> | undefined;

  constructor(log?: OpenedFile) {
    this.#log = log;
  }

  async readValues(event: Event, values = event.summary?.value ?? []): Promise<LoggedValue[]> {
    const value = await Promise.all(values.map((value) => this.#addMetadata(value)));
    return Array.fromAsync(readSummaries([{ ...event, summary: { value } }]));
  }

  /** Returns the buckets of the tensor at `path`, if `file` logs it as a histogram. */
  async findBuckets(
    { type, message }: OpenedFile,
    path: string | undefined,
  ): Promise<Bucket[] | undefined> {
    const isSummary = type === "tensorflow.Summary";
    if (!isSummary && type !== "tensorflow.Event") return undefined;
    const event = (isSummary
      ? { ...Event.create(), summary: message }
      : message) as unknown as Event;
    const prefix = isSummary ? "" : "summary.";
    const values = event.summary?.value.filter((_, i) => path === `${prefix}value[${i}].tensor`);
    const logged = (await this.readValues(event, values)).at(0);
    return logged?.kind === "histogram" ? logged.buckets : undefined;
  }

  /** TensorFlow 1's writer stores a tag's metadata, which names its plugin, only in its first value. */
  async #addMetadata(value: Summary.Value): Promise<Summary.Value> {
    if (value.metadata || !value.tensor || this.#log?.kind !== "records") return value;
    if (this.#log.type !== Event.typeName) return value;
    this.#events ??= this.#log.records<Event>({ skipDamaged: true })[Symbol.asyncIterator]();
    while (!this.#metadataByTag.has(value.tag)) {
      const { value: event } = await this.#events.next();
      if (!event) break;
      for (const { tag, metadata } of event.summary?.value ?? []) {
        if (!this.#metadataByTag.has(tag)) this.#metadataByTag.set(tag, metadata);
      }
    }
    return { ...value, metadata: this.#metadataByTag.get(value.tag) };
  }
}
