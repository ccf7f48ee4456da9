import { fromBinary } from '@bufbuild/protobuf';
import { ModelProtoSchema } from 'onnx-buf';
import type { Folder } from '../folder.ts';
import { GRAPH_NAMES } from './convert.ts';
import { transpose } from './matrices.ts';
import type { Checkpoint } from './safetensors.ts';

/** Reads a float32 conversion as the checkpoint that it was made from, which a browser drops. */
export async function openConverted(folder: Folder): Promise<Checkpoint> {
  const graphFile = (await folder.open(`onnx/${GRAPH_NAMES.wholeCache}.onnx`))!;
  const { graph } = fromBinary(ModelProtoSchema, await graphFile.read(0, graphFile.size));
  const checkpoint: Checkpoint = new Map();
  for (const { name, dims, externalData } of graph!.initializer) {
    const [, original, isTransposed] = /^(.+\.(?:weight|bias))(\.T)?$/.exec(name) ?? [];
    if (!original) continue;
    const place = Object.fromEntries(externalData.map(({ key, value }) => [key, value]));
    const stored = dims.map(Number);
    checkpoint.set(original, {
      shape: isTransposed ? stored.toReversed() : stored,
      async read() {
        const file = (await folder.open(`onnx/${place.location}`))!;
        const { buffer } = await file.read(Number(place.offset), Number(place.length));
        const values = new Float32Array(buffer);
        return isTransposed ? transpose(values, stored[0], stored[1]) : values;
      },
    });
  }
  return checkpoint;
}
