// The other end of node.ts.
import { loadLocalModel, nodePlatform } from '../../../src/engine/hosts/node/host.ts';
import { createWasmBackend } from '../../../src/engine/backends/wasm/backend.ts';
import { timeFromCold } from '../../../src/lab/experiments/speed/timing.ts';
import { THREADS } from '../plan.ts';

const model = await loadLocalModel(process.argv[2], {
  createBackend: (plan) => createWasmBackend(nodePlatform(THREADS), plan),
});
process.on('message', (given: [prompt: string, tokens: number]) => {
  void timeFromCold(model, ...given).then((timing) => process.send!(timing));
});
process.send!('ready');
