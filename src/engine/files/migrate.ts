// The release at commit 42a8897 kept a checkpoint as ONNX data files. Those are rewritten once, with no network.
import { fromBinary } from '@bufbuild/protobuf';
import { ModelProtoSchema } from 'onnx-buf';
import { EMBEDDINGS } from '../architectures/decoder.ts';
import { readArchitecture } from '../architectures/families.ts';
import type { ProgressListener } from '../spec.ts';
import { bytesOf, type FormatName } from '../weights/formats.ts';
import { quantise } from '../weights/quantise.ts';
import { safetensorsHeader } from '../weights/safetensors.ts';
import { sizeOf, transpose } from '../weights/tensor.ts';
import {
  damaged,
  MANIFEST_FILE,
  storageFull,
  readJson,
  shortfall,
  writeJson,
  type Store,
} from './folder.ts';
import { recordFiles, SUPPORT_FILES, type Manifest } from './manifest.ts';

interface OldTensor {
  shape: number[];
  format: FormatName;
  read(): Promise<Float32Array>;
}

const WEIGHTS_FILE = 'migrated.safetensors';
const BLOCK = 32;

/** The old files go only once the new manifest is written, so a failure at any point loses nothing. */
export async function migrateConversion(
  folder: Store,
  old: Manifest,
  onProgress: ProgressListener,
): Promise<Manifest> {
  const tensors = await readConversion(folder, old);
  const bytesOfAll = [...tensors.values()].map(({ format, shape }) =>
    bytesOf(format, sizeOf(shape)),
  );
  const total = bytesOfAll.reduce((sum, bytes) => sum + bytes);
  const free = await folder.freeBytes();
  if (total > free)
    throw storageFull(`It must be rewritten for this version. ${shortfall(total, free)}`);

  async function* contents(): AsyncGenerator<Uint8Array> {
    yield safetensorsHeader(tensors);
    let done = 0;
    for (const [name, { format, read }] of tensors) {
      const bytes = encode(await read(), format);
      if (!bytes) throw damaged(name, 'it has weights that are not finite');
      yield bytes;
      onProgress({ phase: 'converting', done: (done += bytes.length), total });
    }
  }
  await folder.write(WEIGHTS_FILE, contents());
  const manifest: Manifest = {
    ...old,
    route: 'rewritten',
    graph: undefined,
    dataFiles: [WEIGHTS_FILE],
    files: await recordFiles(folder, [...SUPPORT_FILES, WEIGHTS_FILE]),
  };
  await writeJson(folder, MANIFEST_FILE, manifest);
  for (const name of Object.keys(old.files)) if (!manifest.files[name]) await folder.remove(name);
  return manifest;
}

/** The graph says where each tensor lies: whole, transposed (`.T`), or as 8-bit `.levels` and `.scales`. */
async function readConversion(folder: Store, old: Manifest): Promise<Map<string, OldTensor>> {
  const model = readArchitecture((await readJson(folder, 'config.json'))!);
  const graphFile = (await folder.open(`${old.graph}.onnx`))!;
  const { initializer } = fromBinary(
    ModelProtoSchema,
    await graphFile.read(0, graphFile.size),
  ).graph!;
  async function bufferOf(name: string): Promise<ArrayBuffer> {
    const { externalData } = initializer.find((each) => each.name === name)!;
    const place = Object.fromEntries(externalData.map(({ key, value }) => [key, value]));
    const file = (await folder.open(`onnx/${place.location}`))!;
    return (await file.read(Number(place.offset), Number(place.length))).buffer;
  }
  const floatsOf = async (name: string): Promise<Float32Array> =>
    new Float32Array(await bufferOf(name));

  const tensors = new Map<string, OldTensor>();
  for (const { name: stored, dims } of initializer) {
    const [, name, form] = /^(.+\.(?:weight|bias))(?:\.(T|levels))?$/.exec(stored) ?? [];
    // A tied table was kept whole beside its 8-bit copy. Now the copy serves as both.
    if (!name || (tensors.has(name) && name === `${EMBEDDINGS}.weight` && !form)) continue;
    const sides = dims.map(Number);
    if (form === 'levels') {
      // A row of levels was rounded up to whole blocks.
      const queries = name.includes('o_proj') ? model.heads * model.headSize : model.hidden;
      const [rows, width] = [sides[0], name.includes('down_proj') ? model.intermediate : queries];
      const read = async (): Promise<Float32Array> =>
        fromLevels(
          new Uint8Array(await bufferOf(stored)),
          await floatsOf(`${name}.scales`),
          rows,
          width,
        );
      tensors.set(name, { shape: [rows, width], format: width % BLOCK ? 'F32' : 'Q8_0', read });
      continue;
    }
    const read = async (): Promise<Float32Array> =>
      form ? transpose(await floatsOf(stored), sides[0], sides[1]) : floatsOf(stored);
    const format = fitsBfloat16(await floatsOf(stored)) ? 'BF16' : 'F32';
    tensors.set(name, { shape: form ? sides.toReversed() : sides, format, read });
  }
  return tensors;
}

function fromLevels(
  levels: Uint8Array,
  scales: Float32Array,
  rows: number,
  width: number,
): Float32Array {
  const values = new Float32Array(rows * width);
  for (let row = 0, to = 0; row < rows; row++) {
    for (let from = row * (levels.length / rows), end = to + width; to < end; from++) {
      values[to++] = (levels[from] - 128) * scales[Math.floor(from / BLOCK)];
    }
  }
  return values;
}

function fitsBfloat16({ buffer }: Float32Array): boolean {
  const halves = new Uint16Array(buffer);
  for (let at = 0; at < halves.length; at += 2) if (halves[at] !== 0) return false;
  return true;
}

function encode({ buffer, length }: Float32Array, format: FormatName): Uint8Array | null {
  if (format === 'F32') return new Uint8Array(buffer);
  if (format !== 'BF16') return quantise(new Uint8Array(buffer), 'F32', format);
  const [halves, upper] = [new Uint16Array(buffer), new Uint16Array(length)];
  for (let at = 0; at < length; at++) upper[at] = halves[2 * at + 1];
  return new Uint8Array(upper.buffer);
}
