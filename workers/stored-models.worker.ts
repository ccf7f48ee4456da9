import { emit, serve } from '../src/engine/hosts/spawn.ts';
import { throttled } from '../src/engine/spec.ts';
import type { StoredModelsApi } from '../src/engine/hosts/browser/stored-models.ts';
import type { LoadProgress, ByteListener } from '../src/engine/spec.ts';
import { addFolder } from '../src/engine/hosts/browser/worker/added-folder.ts';
import { installInBrowser } from '../src/engine/hosts/browser/worker/install.ts';
import {
  deleteModel,
  eraseAllModels,
  listModels,
  verifyModel,
} from '../src/engine/hosts/browser/worker/stored-models.ts';

const report = throttled(emit<LoadProgress>);
const reportChecking: ByteListener = (bytes) => report({ phase: 'checking', ...bytes });

const api: StoredModelsApi = {
  listModels,
  deleteModel,
  eraseAllModels,
  verifyModel: (spec) => verifyModel(spec, reportChecking),
  addFolder: (picked) => addFolder(picked, reportChecking),
  async installModel(request) {
    await installInBrowser(request, report);
  },
};

serve(api);
