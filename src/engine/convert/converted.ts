import { fromBinary } from '@bufbuild/protobuf';
import { ModelProtoSchema } from 'onnx-buf';
import type { Folder } from '../files/folder.ts';
import { GRAPH_NAMES } from './convert.ts';
import { transpose } from './matrices.ts';
import type { Checkpoint } from '../weights/safetensors.ts';

export interface ConvertedTensor {
  dims: number[];
  read(): Promise<ArrayBuffer>;
}

/** What a conversion's data files hold, under the names that `WeightPlan` gave. */
export async function convertedTensors(folder: Folder): Promise<Map<string, ConvertedTensor>> {
  const graphFile = (await folder.open(`onnx/${GRAPH_NAMES.wholeCache}.onnx`))!;
  const { graph } = fromBinary(ModelProtoSchema, await graphFile.read(0, graphFile.size));
  const stored = graph!.initializer.filter(({ externalData }) => externalData.length > 0);
  return new Map(
    stored.map(({ name, dims, externalData }) => {
      const place = Object.fromEntries(externalData.map(({ key, value }) => [key, value]));
      async function read(): Promise<ArrayBuffer> {
        const file = (await folder.open(`onnx/${place.location}`))!;
        return (await file.read(Number(place.offset), Number(place.length))).buffer;
      }
      return [name, { dims: dims.map(Number), read }];
    }),
  );
}

/** Reads a float32 conversion as the checkpoint that it was made from, which a browser drops. */
export async function openConverted(folder: Folder): Promise<Checkpoint> {
  const checkpoint: Checkpoint = new Map();
  for (const [name, { dims, read }] of await convertedTensors(folder)) {
    const [, original, isTransposed] = /^(.+\.(?:weight|bias))(\.T)?$/.exec(name) ?? [];
    if (!original) continue;
    checkpoint.set(original, {
      shape: isTransposed ? dims.toReversed() : dims,
      async read() {
        const values = new Float32Array(await read());
        return isTransposed ? transpose(values, dims[0], dims[1]) : values;
      },
    });
  }
  return checkpoint;
}
