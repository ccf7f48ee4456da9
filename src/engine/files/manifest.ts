import * as v from 'valibot';
import { PRECISIONS } from '../model.ts';
import { readJson, type Folder, MANIFEST_FILE } from './folder.ts';
import { Inventory } from './inventory.ts';
import { REQUIRED_FILES } from './support-files.ts';

/** Beside an unfinished download: `{ total }`, in bytes. */
export const PROGRESS_FILE = 'second-thought-download.json';

const Manifest = v.object({
  /** Raise it when the converter's output changes; older conversions are then made again. */
  format: v.literal(1),
  /** Changes when the files of a local folder do. */
  fingerprint: v.string(),
  weightsChecksum: v.string(),
  route: v.picklist(['convert', 'export']),
  precision: v.picklist(PRECISIONS),
  /** The graph's path without `.onnx`, and the paths of its data files. */
  graph: v.string(),
  dataFiles: v.array(v.string()),
  parameters: v.number(),
  commit: v.optional(v.nullable(v.string()), null),
  /** The files that it was made from which no hash from the hub vouches for; absent in early versions. */
  unchecked: v.optional(v.array(v.string())),
  ...Inventory.entries,
});
export type Manifest = v.InferOutput<typeof Manifest>;

/** Null where there is no finished installation. */
export async function readManifest(folder: Folder): Promise<Manifest | null> {
  const parsed = v.safeParse(Manifest, await readJson(folder, MANIFEST_FILE).catch(() => null));
  if (!parsed.success) return null;
  const manifest = parsed.output;
  const needed = [...REQUIRED_FILES, `${manifest.graph}.onnx`, ...manifest.dataFiles];
  const unrecorded = Object.fromEntries(needed.map((name) => [name, null]));
  return { ...manifest, files: { ...unrecorded, ...manifest.files } };
}
