import { useState } from "preact/hooks";
import { discardPrompt } from "../state/edits.ts";
import { openNewConfig, pendingPaste } from "../state/input.ts";
import { rememberedSchema } from "../state/schema.ts";
import { session } from "../state/session.ts";
import "./app.css";
import { DropTarget } from "./DropTarget.tsx";
import { DiscardDialog, PasteDialog, TypeDialog, Workspace } from "./frame.ts";
import { Header } from "./Header.tsx";
import { TaskBar } from "./TaskBar.tsx";
import { Welcome } from "./Welcome.tsx";

export function App() {
  const [isNewConfigOpen, setNewConfigOpen] = useState(false);
  const current = session.value;
  const pasted = pendingPaste.value;
  const actions = {
    onPaste: () => (pendingPaste.value = ""),
    onNewConfig: () => setNewConfigOpen(true),
  };
  return (
    <div class="app">
      <Header {...actions} />
      <main class="fill">
        {current ? <Workspace key={current.id} session={current} /> : <Welcome {...actions} />}
        <TaskBar />
        <DropTarget />
      </main>
      {pasted !== undefined && <PasteDialog key={pasted} content={pasted} />}
      {isNewConfigOpen && (
        <TypeDialog
          isNewConfig
          initialSchema={rememberedSchema.value}
          onSelect={openNewConfig}
          onClose={() => setNewConfigOpen(false)}
        />
      )}
      {discardPrompt.value && <DiscardDialog />}
    </div>
  );
}
