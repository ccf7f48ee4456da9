import { env } from '@huggingface/transformers';
import { expose } from 'comlink';
import { transferFaults } from '../src/models/fault-transfer.ts';
import type { StockWorkerApi } from '../src/models/stock-model.ts';
import { loadStock, timeWriting, type Write } from './stock.ts';

let write: Write;

transferFaults();
expose({
  async load(spec, hubUrl) {
    write = await loadStock(spec, hubUrl);
    return env.version;
  },
  write: (ids, tokens) => timeWriting(write, ids, tokens),
} satisfies StockWorkerApi);
