// Opens or compares the other sources of a session.
import type { Source } from "../worker/source.ts";
import { toSourceFile } from "./input.ts";
import { getRememberedSchema } from "./schema.ts";
import { openInNewWorker, reopenSession, session } from "./session.ts";
import { sendFiles } from "./workers.ts";

/** Opens another source of the current drop. */
export function openSibling(source: Source): void {
  const siblings = session.peek()?.siblings;
  void openInNewWorker(source.name, async () => ({
    source,
    siblings,
    options: { schema: await getRememberedSchema() },
  }));
}

/** Compares the open source with the source in `files` that is most like it. */
export function compareWithFiles(files: readonly File[]): void {
  const current = session.peek();
  if (!current) return;
  const { source, siblings = [source] } = current;
  reopenSession(async (worker) => {
    const indexes = await sendFiles(worker, files.map(toSourceFile));
    const counterparts = await worker.api.listCounterparts(indexes, source.discoveredKind);
    const sources = counterparts.map((each) => worker.files.unpackSource(each));
    return { other: sources[0], siblings: [...siblings, ...sources], view: undefined };
  });
}
