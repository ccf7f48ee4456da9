// Reads a model's headers and small files. No weight is read until a back end asks for it.
import * as v from 'valibot';
import { countParameters, type Config } from '../architectures/config.ts';
import { recordGraph } from '../architectures/decoder.ts';
import { readArchitecture } from '../architectures/families.ts';
import { Fault, messageOf } from '../fault.ts';
import { damaged, readJson, readText, type Folder } from '../files/folder.ts';
import type { Precision, Sampling } from '../model.ts';
import { Tokenizer, type TokenizerSource } from '../runtime/tokenizer.ts';
import { ADAPTER_CONFIG, ADAPTER_WEIGHTS, readAdapterConfig } from './adapter-config.ts';
import { openGguf } from './gguf-model.ts';
import { ggufTokenizer } from './gguf-tokenizer.ts';
import { withAdapter, type Weights } from './lora.ts';
import { openSafetensors } from './safetensors.ts';

type Files = Pick<Folder, 'open'>;

/** All that a model has beside its weights. */
export interface Description {
  config: Config;
  tokenizer: TokenizerSource;
  sampling?: Sampling;
}

export type OpenModel = Weights & Description;

const share = v.pipe(v.number(), v.minValue(0), v.maxValue(1));
const Recommended = v.object({
  temperature: v.pipe(v.number(), v.gtValue(0), v.maxValue(10)),
  topK: v.nullish(v.pipe(v.number(), v.integer(), v.minValue(0)), 0),
  topP: v.nullish(share, 1),
  minP: v.optional(share),
});

export async function openCheckpoint(folder: Files, shards: string[]): Promise<OpenModel> {
  return { ...(await readDescription(folder)), tensors: await openSafetensors(folder, shards) };
}

export async function openGgufModel(
  folder: Files,
  files: string[],
): Promise<OpenModel & { precision: Precision }> {
  const { metadata, ...model } = await openGguf(folder, files);
  // The file has them as float32.
  const [temperature, topK, topP, minP] = ['temp', 'top_k', 'top_p', 'min_p'].map((name) => {
    const value = metadata[`general.sampling.${name}`];
    return typeof value === 'number' ? Number(value.toPrecision(6)) : undefined;
  });
  const sampling = recommended({ temperature, topK, topP, minP });
  return { ...model, tokenizer: ggufTokenizer(metadata), sampling };
}

/** Refuses, from the headers alone, whatever a load would. */
export async function describeGguf(
  folder: Files,
  files: string[],
): Promise<{ precision: Precision; parameters: number }> {
  const { config, tensors, precision } = await openGgufModel(folder, files);
  const architecture = readArchitecture(config);
  recordGraph(architecture, tensors);
  return { precision, parameters: countParameters(architecture) };
}

/** Each of the adapter's files wins over the base's, and so does its template, wherever it is kept. */
export async function openAdapter(folder: Files, base: OpenModel): Promise<OpenModel> {
  const options = readAdapterConfig((await readJson(folder, ADAPTER_CONFIG))!);
  const saved = await openSafetensors(folder, [ADAPTER_WEIGHTS]);
  const weights = withAdapter(base, readArchitecture(base.config).tiedEmbeddings, saved, options);
  const own = await readTokenizerFiles(folder);
  if (!own.definition) refuseNewTokens(own.settings, base.tokenizer);
  const settings = { ...base.tokenizer.settings, ...own.settings };
  const endIds = own.generation
    ? [own.generation.eos_token_id, base.config.eos_token_id]
    : base.tokenizer.endIds;
  const vocabulary = own.definition ? { definition: own.definition } : base.tokenizer;
  return { ...base, ...weights, tokenizer: { ...vocabulary, settings, endIds } };
}

export async function readDescription(folder: Files): Promise<Description> {
  const config = (await readJson(folder, 'config.json'))!;
  const { definition, settings, generation } = await readTokenizerFiles(folder);
  const { temperature, top_k: topK, top_p: topP, min_p, eos_token_id } = generation ?? {};
  return {
    config,
    tokenizer: { definition: definition!, settings, endIds: [eos_token_id, config.eos_token_id] },
    sampling: recommended({ temperature, topK, topP, minP: min_p ?? undefined }),
  };
}

export function buildTokenizer(source: TokenizerSource): Tokenizer {
  try {
    return new Tokenizer(source);
  } catch (error) {
    if (error instanceof Fault) throw error;
    throw damaged('definition' in source ? 'tokenizer.json' : 'vocabulary', messageOf(error));
  }
}

async function readTokenizerFiles(
  folder: Files,
): Promise<{ definition: Config | null; settings: Config; generation: Config | null }> {
  const settings = { ...(await readJson(folder, 'tokenizer_config.json')) };
  const template = (await readText(folder, 'chat_template.jinja')) ?? settings.chat_template;
  delete settings.chat_template;
  return {
    definition: await readJson(folder, 'tokenizer.json'),
    settings: template ? { ...settings, chat_template: template } : settings,
    generation: await readJson(folder, 'generation_config.json'),
  };
}

function recommended(settings: object): Sampling | undefined {
  const parsed = v.safeParse(Recommended, settings);
  return parsed.success ? parsed.output : undefined;
}

function refuseNewTokens(settings: Config, base: TokenizerSource): void {
  const added = Object.keys(settings.added_tokens_decoder ?? {}).map(Number);
  if (added.length === 0 || Math.max(...added) < buildTokenizer(base).size) return;
  throw new Fault(
    'unsupported-model',
    'This adapter adds tokens, but has no tokenizer.json. Save its fast tokenizer beside it.',
  );
}
