// Gets a model's Q4_K_M file: from the hub, or else from its checkpoint by llama.cpp's own tools.
import { execFile } from 'node:child_process';
import { existsSync } from 'node:fs';
import { mkdir, mkdtemp, rename, rm } from 'node:fs/promises';
import { basename, join } from 'node:path';
import { promisify } from 'node:util';
import { findModel } from '../../src/engine/hosts/node/model-source.ts';
import { printLine, showLoading } from '../../cli/terminal.ts';
import { messageOf } from '../../src/engine/fault.ts';
import { planInstall } from '../../src/engine/files/plan.ts';
import { BENCH_CACHE } from './browser.ts';
import type { GGUF_MODELS } from './plan.ts';
import { findTool, HOW_TO_GET } from './runtimes/llama-cpp.ts';

export interface Tools {
  llamaCpp?: string;
  /** One that has the packages of llama.cpp's converter. */
  python: string;
}

const TYPE = 'Q4_K_M';
const MAX_LOG_BYTES = 2 ** 26;

export async function obtainGguf(
  { repository, checkpoint }: (typeof GGUF_MODELS)[number],
  tools: Tools,
): Promise<string> {
  const made = join(BENCH_CACHE, `${basename(checkpoint)}-${TYPE}.gguf`);
  if (existsSync(made)) return made;
  try {
    const { folder, files } = await pull(`${repository}:${TYPE}`);
    return join(folder, files[0]);
  } catch (error) {
    printLine(`${repository} cannot be had, so its file is made here. ${messageOf(error)}`);
  }
  await convert(checkpoint, made, tools);
  return made;
}

/** As the hub serves it, into the folder that the command line and the mirror use too. */
async function pull(model: string): Promise<{ folder: string; files: string[] }> {
  const { repository, tag } = await findModel(model);
  const wish = { device: 'cpu', precision: 'f32', shaderF16: false, tag, noExport: true } as const;
  const { files } = await planInstall(repository, wish);
  const show = showLoading(model);
  for (const { file, size: total } of files) {
    await repository.pull(file, (done) => show({ phase: 'downloading', done, total }));
  }
  return { folder: repository.folder.location, files: files.map(({ file }) => file) };
}

async function convert(checkpoint: string, target: string, tools: Tools): Promise<void> {
  const converter = findTool('convert_hf_to_gguf.py', tools.llamaCpp);
  const quantiser = findTool('llama-quantize', tools.llamaCpp);
  if (!converter || !quantiser) throw new Error(`Making the file needs llama.cpp. ${HOW_TO_GET}`);
  // Before gigabytes are downloaded for it.
  await run(tools.python, [converter, '--help']).catch((cause: unknown) => {
    const advice = "Install llama.cpp's requirements.txt, and name that Python with --python.";
    throw new Error(`${messageOf(cause)} ${advice}`, { cause });
  });
  const { folder } = await pull(checkpoint);
  printLine(`Converting ${checkpoint} to ${TYPE}…`);
  await mkdir(BENCH_CACHE, { recursive: true });
  const scratch = await mkdtemp(join(BENCH_CACHE, 'converting-'));
  const [whole, rounded] = [join(scratch, 'whole.gguf'), join(scratch, 'rounded.gguf')];
  try {
    await run(tools.python, [converter, folder, '--outtype', 'bf16', '--outfile', whole]);
    await run(quantiser, [whole, rounded, TYPE]);
    await rename(rounded, target);
  } finally {
    await rm(scratch, { recursive: true, force: true });
  }
}

async function run(program: string, given: string[]): Promise<void> {
  try {
    await promisify(execFile)(program, given, { maxBuffer: MAX_LOG_BYTES });
  } catch (cause) {
    const lastLine = messageOf(cause).trim().split('\n').at(-1);
    throw new Error(`${basename(program)} failed (${lastLine}).`, { cause });
  }
}
