import * as v from 'valibot';
import { PRECISIONS } from '../model.ts';
import { readJson, type Folder, MANIFEST_FILE } from './folder.ts';
import { Inventory } from './inventory.ts';

/** Beside an unfinished download: `{ total }`, in bytes. */
export const PROGRESS_FILE = 'second-thought-download.json';

const Manifest = v.object({
  format: v.literal(1),
  /** Changes when the files of a local folder do. */
  fingerprint: v.string(),
  weightsChecksum: v.string(),
  /** `rewritten` weights were quantised or migrated here. `convert` is what migrate.ts reads. */
  route: v.picklist(['checkpoint', 'gguf', 'export', 'adapter', 'rewritten', 'convert']),
  precision: v.picklist(PRECISIONS),
  /** An export's, without `.onnx`. */
  graph: v.optional(v.string()),
  /** The files that hold the weights. */
  dataFiles: v.array(v.string()),
  parameters: v.number(),
  commit: v.optional(v.nullable(v.string()), null),
  /** The files that it was made from which no hash from the hub vouches for. */
  unchecked: v.array(v.string()),
  ...Inventory.entries,
});
export type Manifest = v.InferOutput<typeof Manifest>;

/** Null where there is no finished installation. */
export async function readManifest(folder: Folder): Promise<Manifest | null> {
  const parsed = v.safeParse(Manifest, await readJson(folder, MANIFEST_FILE).catch(() => null));
  return parsed.success ? parsed.output : null;
}

/** Whether its files lie beside the manifest, and not where they were downloaded or added. */
export function isRewritten({ route }: Manifest): boolean {
  return route === 'rewritten' || route === 'convert';
}
