import { loadInBrowser } from '../src/engine/hosts/browser/worker/load-in-browser.ts';
import { serveModel } from '../src/engine/hosts/browser/worker/serve-model.ts';

serveModel(loadInBrowser);
