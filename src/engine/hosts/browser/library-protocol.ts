import type { StoredModel } from './library-types.ts';
import type { ModelSpec, ModelName, Verdict } from '../../spec.ts';

export interface PickedFolder {
  /** Each path begins with the folder's own name, unless the files were picked one by one. */
  files: { path: string; blob: Blob }[];
  /** For an adapter, in place of the base that it names. */
  base: ModelName | null;
  device: ModelSpec['device'];
  shaderF16: boolean;
}

export interface BrowserInstall {
  spec: ModelSpec;
  hubUrl: string;
  shaderF16: boolean;
}

/** What the library's worker exposes through Comlink. It also posts `{ progress }` on the same port. */
export interface LibraryWorkerApi {
  listModels(device: ModelSpec['device']): Promise<Omit<StoredModel, 'name'>[]>;
  deleteModel(spec: ModelSpec): Promise<void>;
  eraseAllModels(): Promise<void>;
  verifyModel(spec: ModelSpec): Promise<Verdict>;
  addFolder(picked: PickedFolder): Promise<ModelName>;
  installModel(request: BrowserInstall): Promise<void>;
}
