import { expose } from 'comlink';
import { transferFaults } from '../src/engine/hosts/spawn.ts';
import type { LibraryWorkerApi } from '../src/engine/hosts/browser/stored-models.ts';
import type { LoadProgress, ByteListener } from '../src/engine/spec.ts';
import { addFolder } from '../src/engine/hosts/browser/worker/added-folder.ts';
import { installInBrowser } from '../src/engine/hosts/browser/worker/install.ts';
import {
  deleteModel,
  eraseAllModels,
  listModels,
  verifyModel,
} from '../src/engine/hosts/browser/worker/stored-models.ts';

const PROGRESS_INTERVAL_MS = 100;

let reportedAt = -Infinity;

function report(progress: LoadProgress): void {
  const at = performance.now();
  if (progress.done < progress.total && at - reportedAt < PROGRESS_INTERVAL_MS) return;
  reportedAt = at;
  postMessage({ progress });
}

const reportChecking: ByteListener = (bytes) => report({ phase: 'checking', ...bytes });

const api: LibraryWorkerApi = {
  listModels,
  deleteModel,
  eraseAllModels,
  verifyModel: (spec) => verifyModel(spec, reportChecking),
  addFolder: (picked) => addFolder(picked, reportChecking),
  async installModel(request) {
    await installInBrowser(request, report);
  },
};

transferFaults();
expose(api);
