import { EMBEDDER_GRAPH } from '../spec.ts';
import { DATA_TYPES, Graph } from './graph.ts';
import type { Files } from '../../../testing/tiny-model.ts';
import { tinyTokenizerFiles } from '../../../testing/tiny-tokenizer.ts';

const WIDTH = 384;

/** The embedder's files with no weights: a byte's vector is sin(byte × column). It knows no meaning. */
export function tinyEmbedder(): Files {
  const graph = new Graph();
  const [ids] = ['input_ids', 'attention_mask', 'token_type_ids'].map((name) =>
    graph.input(name, 'int64', [1, 'tokens']),
  );
  const columns = graph.integers(Array.from({ length: WIDTH }, (_, at) => at + 1));
  const products = graph.op('Mul', [graph.op('Unsqueeze', [ids, graph.integers([2])]), columns]);
  const output = graph.output('last_hidden_state', [1, 'tokens', WIDTH]);
  graph.op('Sin', [graph.op('Cast', [products], { to: DATA_TYPES.float32 })], {}, [output]);

  const texts = Object.entries({ ...tinyTokenizerFiles(), 'config.json': { model_type: 'bert' } });
  const encoded = texts.map(([name, json]) => [
    name,
    new TextEncoder().encode(JSON.stringify(json)),
  ]);
  return { ...Object.fromEntries(encoded), [EMBEDDER_GRAPH]: graph.encode() };
}
