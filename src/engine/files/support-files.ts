import { Fault } from '../fault.ts';
import { copyFile, readJson, readText, writeJson, type Folder } from './folder.ts';

const TEMPLATE = 'chat_template.jinja';
const SETTINGS = 'tokenizer_config.json';

export const REQUIRED_FILES = ['config.json', 'tokenizer.json'];
const OPTIONAL_FILES = [SETTINGS, 'generation_config.json', TEMPLATE];
/** All that a model needs besides its weights. */
export const SUPPORT_FILES = [...OPTIONAL_FILES, ...REQUIRED_FILES];
/** Those that an adapter may bring along. */
export const TOKENIZER_FILES = [...OPTIONAL_FILES, 'tokenizer.json'];

export async function copySupportFiles(source: Folder, target: Folder): Promise<void> {
  for (const name of SUPPORT_FILES) await copyFile(source, target, name);
}

/** Each of the adapter's files wins over the base's, and so does its template, wherever it is kept. */
export async function mergeSupportFiles(
  base: Folder,
  adapter: Folder,
  config: Record<string, unknown>,
  target: Folder,
): Promise<void> {
  if (!(await adapter.open('tokenizer.json'))) await refuseNewTokens(base, adapter);
  const template = (await templateOf(adapter)) ?? (await templateOf(base));
  for (const name of TOKENIZER_FILES) {
    await copyFile((await adapter.open(name)) ? adapter : base, target, name);
  }
  if (typeof template !== 'string') await target.remove(TEMPLATE);
  else await target.write(TEMPLATE, [new TextEncoder().encode(template)]);
  await writeJson(target, 'config.json', config);
}

async function templateOf(folder: Folder): Promise<unknown> {
  return (await readText(folder, TEMPLATE)) ?? (await readJson(folder, SETTINGS))?.chat_template;
}

async function refuseNewTokens(base: Folder, adapter: Folder): Promise<void> {
  const { added_tokens: known } = (await readJson(base, 'tokenizer.json'))!;
  const knownIds = new Set([known].flat().map((token) => String(Object(token).id)));
  const added = Object.keys((await readJson(adapter, SETTINGS))?.added_tokens_decoder ?? {});
  if (added.every((id) => knownIds.has(id))) return;
  throw new Fault(
    'unsupported-model',
    'This adapter adds tokens, but has no tokenizer.json. Save its fast tokenizer beside it.',
  );
}
