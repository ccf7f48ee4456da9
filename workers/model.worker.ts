import { loadInBrowser } from './browser/load-in-browser.ts';
import { serveModel } from './serve-model.ts';

serveModel(loadInBrowser);
