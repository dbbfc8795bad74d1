import type { OpenDocument } from "../state/document.ts";
import { openFiles } from "../state/input.ts";
import { FileButton } from "../ui/FileButton.tsx";

const MAX_LISTED_FILES = 5;

/** Names the files that a model lacks, and prompts for the directory that has them. */
export function MissingFilesNotice({ document }: { document: OpenDocument }) {
  const { kind, missingFiles } = document.summary;
  if (missingFiles.length === 0) return null;
  const unlistedCount = missingFiles.length - MAX_LISTED_FILES;
  const names =
    missingFiles.slice(0, MAX_LISTED_FILES).join(", ") +
    (unlistedCount > 0 ? ` and ${unlistedCount} more` : "");
  return (
    <div class="notice" role="note">
      <p>
        {kind === "message"
          ? `This is only the model's graph, without its weights or assets. Open the directory that also has ${names}.`
          : `The model is incomplete. It lacks ${names}.`}
      </p>
      <div class="actions">
        <FileButton mode="directory" onPick={openFiles} class="primary">
          Choose the model's directory
        </FileButton>
      </div>
    </div>
  );
}
