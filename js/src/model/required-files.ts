// The files of a SavedModel directory that its graphs refer to.
import { AssetFileDef, type MetaGraphDef } from "../generated/messages.js";

const VARIABLE_OPS = ["Variable", "VariableV2", "VarHandleOp"];

/**
 * Whether loading the graph restores a checkpoint. TensorFlow 2 always restores its object graph.
 * A frozen TensorFlow 1 graph may keep its SaverDef, but has no variable.
 */
export function requiresCheckpoint({ objectGraphDef, saverDef, graphDef }: MetaGraphDef): boolean {
  if (objectGraphDef) return true;
  return (
    saverDef !== undefined && (graphDef?.node ?? []).some(({ op }) => VARIABLE_OPS.includes(op))
  );
}

/** Returns the asset paths, relative to the model's directory. */
export function listRequiredAssets({ assetFileDef, collectionDef }: MetaGraphDef): string[] {
  // TensorFlow 1 lists assets in a collection, which the loader reads only without asset_file_def.
  const collection = (collectionDef as Partial<typeof collectionDef>).saved_model_assets;
  const assets =
    assetFileDef.length > 0
      ? assetFileDef
      : (collection?.anyList?.value ?? []).map(({ value }) => AssetFileDef.decode(value));
  return assets.map(({ filename }) => `assets/${filename}`);
}
