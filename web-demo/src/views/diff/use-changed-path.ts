import { useEffect, useState } from "preact/hooks";
import type { Source } from "../../worker/source.ts";

/** Probing every file of a large directory would block the main thread. */
const MAX_PROBED_FILES = 100;

/** Finds a file that has changed on disk, whenever the window gains focus or `trigger` changes. */
export function useChangedPath(sources: readonly (Source | undefined)[], trigger: unknown) {
  const [changedPath, setChangedPath] = useState<string>();
  useEffect(() => {
    const probeFiles = () => {
      const files = sources.flatMap((source) => source?.files.slice(0, MAX_PROBED_FILES) ?? []);
      for (const { path, file } of files) {
        // A browser rejects any read of a File that was modified after it was selected.
        file
          .slice(0, 1)
          .bytes()
          .catch(() => {
            setChangedPath(path);
          });
      }
    };
    probeFiles();
    addEventListener("focus", probeFiles);
    return () => {
      removeEventListener("focus", probeFiles);
    };
  }, [trigger]);
  return changedPath;
}
