// An entry of its own, so that WebLLM's 6 MB are parsed only for its models.
import { MLCEngine } from '@mlc-ai/web-llm';
import { loadWebLlm } from '../src/engine/external/webllm/load.ts';
import { nextTask, serveModel } from '../src/engine/hosts/browser/worker/serve-model.ts';

serveModel((spec, hubUrl, onProgress, onFault) =>
  loadWebLlm(spec, { MLCEngine, hubUrl, onProgress, onFault, yieldToEventLoop: nextTask }),
);
