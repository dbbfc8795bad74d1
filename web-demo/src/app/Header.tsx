import { openFiles } from "../state/input.ts";
import { forgetSchema, rememberedSchema } from "../state/schema.ts";
import { closeSession } from "../state/session.ts";
import { FileButton } from "../ui/FileButton.tsx";

export interface StartActions {
  onPaste: () => void;
  onNewConfig: () => void;
}

export function Header({ onPaste, onNewConfig }: StartActions) {
  const schemaNames = rememberedSchema.value?.map(({ path }) => path);
  return (
    <header class="app-header">
      <button
        class="borderless brand"
        title="Show the welcome screen"
        onClick={() => void closeSession()}
      >
        <img src="icon.svg" alt="" width={18} height={18} />
        <span class="brand-name">tensorproto</span>
      </button>
      <FileButton mode="files" onPick={openFiles} class="borderless align-end">
        Open<span class="wide-only"> files</span>
      </FileButton>
      <FileButton mode="directory" onPick={openFiles} class="borderless">
        Directory
      </FileButton>
      <button class="borderless" onClick={onPaste}>
        Paste
      </button>
      <button class="borderless" onClick={onNewConfig}>
        New config
      </button>
      {schemaNames && (
        <div class="schema-bar" role="group" aria-label="Remembered schema">
          <span class="muted">Schema stored in this browser:</span>
          <span class="mono truncate" title={schemaNames.join("\n")}>
            {schemaNames.slice(0, 10).join(", ")}
          </span>
          <button class="link" onClick={() => void forgetSchema()}>
            Forget it
          </button>
        </div>
      )}
    </header>
  );
}
