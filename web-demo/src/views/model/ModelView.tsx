import { useState } from "preact/hooks";
import type { GraphSummary, SignatureSummary, TensorSummary } from "tensorproto";
import type { OpenDocument } from "../../state/document.ts";
import { PropertyList } from "../../ui/PropertyList.tsx";
import { formatQuantity, formatCount, formatShape } from "../../ui/format.ts";
import { LoadingState } from "../../ui/Notice.tsx";
import { useRemote } from "../../ui/use-remote.ts";
import { RequestDialog, type SignatureChoice } from "./RequestDialog.tsx";
import { TensorsView } from "./TensorsView.tsx";

/** The limit for each list of signatures, inputs, outputs and ops. The Message view has all items. */
const MAX_LISTED_ITEMS = 200;

export function ModelView({ document }: { document: OpenDocument }) {
  const { value: model, error } = useRemote(async () => {
    const api = await document.remote.openModel();
    return { api, graphs: await api.summarizeGraphs() };
  }, [document]);
  const [signature, setSignature] = useState<SignatureChoice>();
  const sidebar = (
    <section class="sidebar outline" aria-label="About the model" tabIndex={0}>
      {model?.graphs.map((graph, graphIndex) => (
        <Graph
          key={graphIndex}
          graph={graph}
          onRequest={(signatureIndex, name) => setSignature({ graphIndex, signatureIndex, name })}
        />
      )) ?? <LoadingState error={error} />}
    </section>
  );
  return (
    <>
      <TensorsView document={document} sidebar={sidebar} />
      {model && signature && (
        <RequestDialog
          api={model.api}
          signature={signature}
          onClose={() => setSignature(undefined)}
        />
      )}
    </>
  );
}

interface GraphProps {
  graph: GraphSummary;
  onRequest: (signatureIndex: number, name: string) => void;
}

function Graph({ graph, onRequest }: GraphProps) {
  const { tags, signatures, ops, functionCount, functionNodeCount } = graph;
  const functions = `${formatCount(functionCount)}, with ${formatQuantity(functionNodeCount, "node")}`;
  return (
    <>
      <PropertyList
        properties={{
          Tags: tags.join(", ") || undefined,
          TensorFlow: graph.tensorflowVersion,
          "Graph version": graph.producer?.toString(),
          Nodes: formatCount(graph.nodeCount),
          Functions: functionCount > 0 ? functions : undefined,
        }}
      />
      {signatures.length > 0 && <h2>{formatQuantity(signatures.length, "signature")}</h2>}
      {signatures.slice(0, MAX_LISTED_ITEMS).map((signature, i) => (
        <Signature key={i} {...signature} onRequest={() => onRequest(i, signature.name)} />
      ))}
      {ops.length > 0 && (
        <details open={signatures.length === 0}>
          <summary>{formatQuantity(ops.length, "kind of op", "kinds of op")}</summary>
          <dl class="properties">
            {ops.slice(0, MAX_LISTED_ITEMS).map(({ op, count }) => (
              <div key={op}>
                <dt class="truncate">{op}</dt>
                <dd>{formatCount(count)}</dd>
              </div>
            ))}
          </dl>
        </details>
      )}
    </>
  );
}

function Signature(props: SignatureSummary & { onRequest: () => void }) {
  const { name, method, inputs, outputs, onRequest } = props;
  // These signatures run a model's initializers, and take no requests.
  const isInternal = name.startsWith("__saved_model_");
  return (
    <article class="card signature">
      <div>
        <h3 class="mono">{name}</h3>
        <p class="muted">{method}</p>
      </div>
      <SignatureTensors title="Inputs" tensors={inputs} />
      <SignatureTensors title="Outputs" tensors={outputs} />
      {!isInternal && (
        <button aria-label={`Sample request for ${name}`} onClick={onRequest}>
          Sample request
        </button>
      )}
    </article>
  );
}

function SignatureTensors({
  title,
  tensors,
}: {
  title: string;
  tensors: readonly TensorSummary[];
}) {
  if (tensors.length === 0) return null;
  return (
    <div>
      <p class="muted">{title}</p>
      <ul class="mono" aria-label={title}>
        {tensors.slice(0, MAX_LISTED_ITEMS).map(({ name, tensorName, dtype, shape }) => (
          <li key={name} title={tensorName}>
            {name}{" "}
            <span>
              <span class="token-word">{dtype}</span> {formatShape(shape)}
            </span>
          </li>
        ))}
      </ul>
    </div>
  );
}
