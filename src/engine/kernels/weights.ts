import type { Architecture } from '../convert/architecture.ts';
import { convertedTensors } from '../convert/converted.ts';
import type { Folder } from '../files/folder.ts';
import type { Matrix, Weights } from '../backends/backend.ts';

const EMBEDDINGS = 'model.embed_tokens';

/** Reads the data files of a conversion, the same that ONNX Runtime would. */
export async function openWeights(folder: Folder, shape: Architecture): Promise<Weights> {
  const tensors = await convertedTensors(folder);
  const vector = async (name: string): Promise<Float32Array> =>
    new Float32Array(await tensors.get(name)!.read());

  async function matrix(name: string): Promise<Matrix> {
    const quantised = tensors.get(`${name}.weight.levels`);
    if (!quantised) {
      const [inputs, outputs] = tensors.get(`${name}.weight.T`)!.dims;
      return { format: 'f32', inputs, outputs, values: await vector(`${name}.weight.T`) };
    }
    return {
      format: 'q8',
      inputs: inputsOf(name, shape),
      outputs: quantised.dims[0],
      levels: new Uint8Array(await quantised.read()),
      scales: await vector(`${name}.weight.scales`),
    };
  }

  const table = `${EMBEDDINGS}.weight`;
  return {
    shape,
    vector,
    matrix,
    head: () => matrix(shape.tiedEmbeddings ? EMBEDDINGS : 'lm_head'),
    embeddings: async () => (tensors.has(table) ? vector(table) : null),
  };
}

// The file rounds a row of levels up to whole blocks.
function inputsOf(name: string, shape: Architecture): number {
  if (name.endsWith('down_proj')) return shape.intermediate;
  return name.endsWith('o_proj') ? shape.heads * shape.headSize : shape.hidden;
}
