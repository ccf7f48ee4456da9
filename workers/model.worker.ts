import { loadInBrowser } from '../src/engine/hosts/browser/worker/engine.ts';
import { serveModel } from '../src/engine/hosts/browser/worker/serve-model.ts';

serveModel(loadInBrowser);
