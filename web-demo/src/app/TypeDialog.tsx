import { useState } from "preact/hooks";
import { toSourceFile } from "../state/input.ts";
import { forgetSchema } from "../state/schema.ts";
import { getSpareWorker } from "../state/workers.ts";
import { Dialog } from "../ui/Dialog.tsx";
import { ErrorNotice } from "../ui/ErrorNotice.tsx";
import { FileButton } from "../ui/FileButton.tsx";
import { useRemote } from "../ui/use-remote.ts";
import type { ReadOptions } from "../worker/source.ts";
import { FilteredList } from "./FilteredList.tsx";

/** The types that people write by hand, each with its purpose. */
const CONFIG_TYPES = new Map([
  ["tensorflow.ConfigProto", "Session: GPUs, threads, Grappler"],
  ["tensorflow.RunOptions", "One session run: tracing, timeout"],
  ["tensorflow.serving.ModelServerConfig", "Serving: models"],
  ["tensorflow.serving.BatchingParameters", "Serving: batching"],
  ["tensorflow.serving.MonitoringConfig", "Serving: Prometheus"],
  ["tensorflow.serving.PlatformConfigMap", "Serving: platforms"],
  ["object_detection.protos.TrainEvalPipelineConfig", "Training pipeline"],
  ["object_detection.protos.StringIntLabelMap", "Label map"],
]);

interface Props {
  /** Whether the type is for an empty config, and not for the open file. */
  isNewConfig?: boolean;
  initialSchema: ReadOptions["schema"];
  onSelect: (options: ReadOptions) => void;
  onClose: () => void;
}

/** Chooses any type, from the built-in ones or from the user's schema. */
export function TypeDialog({ isNewConfig = false, initialSchema, onSelect, onClose }: Props) {
  const [schema, setSchema] = useState(initialSchema);
  const { value: allNames, error } = useRemote(
    () => getSpareWorker().api.listTypeNames(schema),
    [schema],
  );
  const leadingNames = isNewConfig && !schema ? CONFIG_TYPES.keys() : [];
  const names = [...new Set([...leadingNames, ...(allNames ?? [])])];
  const selectType = (type: string | undefined) => {
    onClose();
    onSelect({ type, schema });
  };
  const removeSchema = () => {
    setSchema(undefined);
    void forgetSchema();
  };

  return (
    <Dialog
      title={isNewConfig ? "Choose the type of the new config" : "Choose a type"}
      onClose={onClose}
    >
      <FilteredList
        noun="types"
        items={names}
        getName={(name) => name}
        onEnter={selectType}
        renderItem={(name) => (
          <button class="borderless" onClick={() => selectType(name)}>
            <span class="mono">{name}</span>{" "}
            {isNewConfig && <span class="muted">{CONFIG_TYPES.get(name)}</span>}
          </button>
        )}
      />
      {error && <ErrorNotice error={error} />}
      <p class="muted">
        For types of your own, add their <code>.proto</code> files, or drop them on the page.
      </p>
      <div class="actions">
        <FileButton mode="files" onPick={(files) => setSchema(files.map(toSourceFile))}>
          Add a descriptor set or .proto files
        </FileButton>
        {schema && <button onClick={removeSchema}>Remove it</button>}
        <button class="align-end" onClick={onClose}>
          Cancel
        </button>
        {!isNewConfig && (
          <button disabled={error !== undefined} onClick={() => selectType(undefined)}>
            Detect the type
          </button>
        )}
      </div>
    </Dialog>
  );
}
