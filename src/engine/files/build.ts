// Executes an install plan: fetches its files, quantises them if it says so, and records the result.
import { sha256 } from '@noble/hashes/sha2.js';
import { bytesToHex } from '@noble/hashes/utils.js';
import { recordGraph } from '../architectures/decoder.ts';
import { BYTES_PER_WEIGHT } from '../model.ts';
import type { ProgressListener } from '../spec.ts';
import { formatFor } from '../weights/quantise.ts';
import { openSafetensors } from '../weights/safetensors.ts';
import { piecesOf } from './file-hash.ts';
import { copyFile, type Folder, type Store } from './folder.ts';
import { recordFiles, SUPPORT_FILES, type Manifest } from './manifest.ts';
import { discardingIfDamaged, pullJson, type Plan, type PlannedFile } from './plan.ts';
import { QuantisingSink } from './quantising-sink.ts';
import type { Repository } from './repository.ts';
import type { InstallRoute } from './route.ts';

type Built = Omit<Manifest, 'format' | 'fingerprint' | 'damaged' | 'base'>;

// These figures are for whole files, including scales and unquantised tables.
const EXPORT_BYTES_PER_PARAMETER: Record<string, number> = {
  f32: 4,
  f16: 2,
  q8: 1.05,
  q4: 1.2,
  q4f16: 0.85,
};
const SAMPLES = 64;
const SAMPLE_BYTES = 16_384;

export async function build(
  repository: Repository,
  plan: Plan,
  target: Store,
  onProgress: ProgressListener,
): Promise<Built> {
  const { route, files } = plan;
  const streamed = streamedFiles(repository, route, target);
  const chooser = route.kind === 'quantise' ? route : null;
  const sinks = new Map(
    (chooser ? route.files : []).map((file) => [
      file,
      new QuantisingSink(target, file, (name, tensor) =>
        formatFor(name, tensor, chooser!.precision, chooser!.architecture),
      ),
    ]),
  );
  let isWhole = false;
  try {
    await pullFiles(repository, files, onProgress, streamed.length > 0 ? sinks : undefined);
    if (streamed.length === 0) await quantiseHeld(repository, sinks, onProgress);
    isWhole = true;
  } finally {
    for (const sink of sinks.values()) await sink.end(isWhole);
  }

  const folder = chooser ? target : repository.folder;
  const parts = [...sinks.values()].flatMap((sink) => sink.parts);
  const weights = chooser ? parts : route.files;
  if (chooser) for (const name of SUPPORT_FILES) await copyFile(repository.folder, target, name);
  if ('architecture' in route) {
    const open = (): ReturnType<typeof openSafetensors> => openSafetensors(folder, weights);
    recordGraph(route.architecture, await discardingIfDamaged(repository, route.files, open));
  }
  const support = files.map(({ file }) => file).filter((file) => !route.files.includes(file));
  const kept = [...support, ...weights];
  const bytes = bytesOf(files.filter(({ file }) => route.files.includes(file)));
  return {
    route: route.kind === 'quantise' ? 'rewritten' : route.kind,
    precision: route.precision,
    parameters: route.parameters ?? Math.round(bytes / EXPORT_BYTES_PER_PARAMETER[route.precision]),
    graph: route.kind === 'export' ? route.graph : undefined,
    dataFiles: route.kind === 'export' ? weights.slice(1) : weights,
    files: (!chooser && repository.recordsOf?.(kept)) || (await recordFiles(folder, kept)),
    weightsChecksum: await (streamed.length > 0
      ? sampledChecksum(target, parts)
      : sampledChecksum(repository.folder, route.files)),
    commit: repository.commit,
    unchecked: files.flatMap(({ file }) => (repository.isChecked(file) ? [] : [file])),
  };
}

export async function bytesNeeded(
  repository: Repository,
  { route, files }: Plan,
  target: Store,
): Promise<number> {
  const streamed = streamedFiles(repository, route, target);
  let needed = 0;
  if (route.kind === 'quantise') {
    needed += route.parameters * BYTES_PER_WEIGHT[route.precision];
    if (streamed.length > 0) needed = Math.max(0, needed - (await target.heldBytes()));
  }
  for (const { file, size } of files.filter(({ file }) => !streamed.includes(file))) {
    needed += Math.max(0, size - (await repository.heldBytes(file)));
  }
  return needed;
}

export async function pullFiles(
  repository: Repository,
  files: PlannedFile[],
  onProgress: ProgressListener,
  sinks?: Map<string, QuantisingSink>,
): Promise<void> {
  const total = bytesToDownload(repository, files);
  let before = 0;
  for (const { file, size } of files) {
    const onBytes = (bytes: number): void => {
      const done = before + bytes;
      onProgress({ phase: 'downloading', done, total: Math.max(done, total) });
    };
    await repository.pull(file, onBytes, sinks?.get(file));
    before += size;
    if (file.endsWith('.json')) await pullJson(repository, file);
  }
}

export function bytesToDownload({ isRemote }: Repository, files: PlannedFile[]): number {
  return isRemote ? bytesOf(files) : 0;
}

/** A browser keeps no checkpoint beside its quantised form. Node's cache does, for the mirror to serve. */
function streamedFiles(repository: Repository, route: InstallRoute, target: Store): string[] {
  return route.kind === 'quantise' && repository.folder === target ? route.files : [];
}

async function quantiseHeld(
  repository: Repository,
  sinks: Map<string, QuantisingSink>,
  onProgress: ProgressListener,
): Promise<void> {
  const files = await Promise.all([...sinks.keys()].map((name) => repository.folder.open(name)));
  const total = bytesOf(files.map((file) => file!));
  let done = 0;
  for (const [index, [name, sink]] of [...sinks].entries()) {
    await discardingIfDamaged(repository, [name], async () => {
      await sink.resume(crypto.randomUUID(), { size: files[index]!.size, hash: null });
      for await (const piece of piecesOf(files[index]!)) {
        await sink.append(piece);
        onProgress({ phase: 'converting', done: (done += piece.length), total });
      }
      await sink.finish();
    });
  }
}

function bytesOf(files: { size: number }[]): number {
  return files.reduce((sum, { size }) => sum + size, 0);
}

/** Tells one training run's weights from another's without reading gigabytes. It is no integrity check. */
async function sampledChecksum(folder: Folder, names: string[]): Promise<string> {
  const hash = sha256.create();
  for (const name of names) {
    const file = (await folder.open(name))!;
    for (let index = 0; index < SAMPLES; index++) {
      const offset = Math.floor((index * file.size) / SAMPLES);
      hash.update(await file.read(offset, Math.min(SAMPLE_BYTES, file.size - offset)));
    }
  }
  return bytesToHex(hash.digest()).slice(0, 16);
}
