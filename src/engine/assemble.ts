import type { ModelSpec } from './spec.ts';
import { messageOf } from './fault.ts';
import type { Decoder } from './runtime/decoder.ts';
import { Engine } from './runtime/engine.ts';
import { Scheduler } from './runtime/scheduler.ts';
import { Tokenizer } from './runtime/tokenizer.ts';
import { MAX_CONTEXT } from './convert/architecture.ts';
import { damaged, readJson, readText, type Folder } from './files/folder.ts';
import type { Installation } from './files/install.ts';
import type { Manifest } from './files/manifest.ts';

/** All of an installed model but its weights. */
export interface Parts {
  manifest: Manifest;
  config: Record<string, unknown>;
  tokenizer: Tokenizer;
}

export async function openParts({ folder, manifest }: Installation): Promise<Parts> {
  const config = (await readJson(folder, 'config.json'))!;
  return { manifest, config, tokenizer: await openTokenizer(folder, config) };
}

export function assembleEngine(
  spec: ModelSpec,
  { manifest, config, tokenizer }: Parts,
  decoder: Decoder,
  yieldToEventLoop: () => Promise<void>,
): Engine {
  const trained = Number(config.max_position_embeddings ?? config.n_positions ?? 2048);
  const affordable = Math.floor(decoder.limits.cacheBytes / decoder.bytesPerToken / 256) * 256;
  const info = {
    id: spec.id,
    revision: spec.revision,
    weightsChecksum: manifest.weightsChecksum,
    device: spec.device,
    precision: manifest.precision,
    parameters: manifest.parameters,
    contextLength: Math.min(trained, affordable, MAX_CONTEXT),
    batchSize: decoder.limits.rows,
    ...tokenizer.traits,
  };
  return new Engine(info, tokenizer, new Scheduler(decoder, yieldToEventLoop));
}

async function openTokenizer(folder: Folder, config: Record<string, unknown>): Promise<Tokenizer> {
  const [definition, settings, generation, template] = await Promise.all([
    readJson(folder, 'tokenizer.json'),
    readJson(folder, 'tokenizer_config.json'),
    readJson(folder, 'generation_config.json'),
    readText(folder, 'chat_template.jinja'),
  ]);
  try {
    return new Tokenizer({
      definition: definition!,
      settings: { ...settings, chat_template: template ?? settings?.chat_template },
      endIds: [generation?.eos_token_id, config.eos_token_id],
    });
  } catch (error) {
    throw damaged('tokenizer.json', messageOf(error));
  }
}
