import type { Remote } from "comlink";
import { useState } from "preact/hooks";
import { saveFile } from "../../app/DownloadMenu.tsx";
import { CopyButton } from "../../ui/CopyButton.tsx";
import { Dialog } from "../../ui/Dialog.tsx";
import { formatSize } from "../../ui/format.ts";
import { LoadingState } from "../../ui/Notice.tsx";
import { NumberField } from "../../ui/NumberField.tsx";
import { Tabs } from "../../ui/Tabs.tsx";
import { useRemote } from "../../ui/use-remote.ts";
import { useViewState } from "../../ui/use-view-state.ts";
import type { ModelApi, RequestFormat, SampleRequest } from "../../worker/model/api.ts";

export interface SignatureChoice extends Pick<SampleRequest, "graphIndex" | "signatureIndex"> {
  name: string;
}

interface Props {
  api: Remote<ModelApi>;
  signature: SignatureChoice;
  onClose: () => void;
}

const FORMATS: RequestFormat[] = ["REST", "REST rows", "Text format", "JSON"];

/** A request of zeros and empty strings that matches a signature. */
export function RequestDialog({ api, signature, onClose }: Props) {
  const [format, setFormat] = useViewState<RequestFormat>("model.requestFormat", "REST");
  const [modelName, setModelName] = useViewState("model.name", "model");
  const [batchSize, setBatchSize] = useState<number>();
  const request = { ...signature, modelName, batchSize };
  const { value: preview, error } = useRemote(
    () => api.previewSampleRequest(request, format),
    [format, modelName, batchSize],
  );
  const isRest = format.startsWith("REST");
  const renderDownload = (label: string, downloadFormat: RequestFormat) => (
    <button
      disabled={!preview}
      onClick={() => void api.createSampleRequest(request, downloadFormat).then(saveFile)}
    >
      {label}
    </button>
  );
  return (
    <Dialog title={`Sample request for ${signature.name}`} onClose={onClose}>
      <div class="sample-request">
        <Tabs label="Formats" names={FORMATS} selected={format} onSelect={setFormat}>
          <div class="toolbar">
            <label>
              Model name
              <input
                type="text"
                size={12}
                value={modelName}
                onInput={(event) => setModelName(event.currentTarget.value)}
              />
            </label>
            <NumberField
              label="Batch size"
              min={1}
              step={1}
              placeholder="1"
              value={batchSize}
              onChange={setBatchSize}
            />
          </div>
          <p class="muted">
            {isRest
              ? `The body for POST /v1/models/${modelName}:predict`
              : "A PredictRequest for gRPC"}
            , with zeros and empty strings.
          </p>
          {preview ? (
            <pre class="report" role="group" aria-label="Request" tabIndex={0}>
              {preview.text}
              {preview.isTruncated && (
                <span class="muted">… {formatSize(preview.size)} in all</span>
              )}
            </pre>
          ) : (
            <LoadingState error={error} />
          )}
        </Tabs>
      </div>
      <div class="actions">
        <CopyButton
          disabled={!preview}
          text={async () => (await api.createSampleRequest(request, format)).text()}
        />
        {renderDownload("Download", format)}
        {!isRest && renderDownload("Download binary", "Binary")}
        <button onClick={onClose}>Close</button>
      </div>
    </Dialog>
  );
}
