import { parseModelName, splitBase, type ModelName } from '../../src/engine/spec.ts';

/** Reads `MODEL` or `ADAPTER+BASE`. The mirror keeps those two apart. */
export function namesWithBase(text: string): [own: ModelName, base?: ModelName] {
  const { id, revision: whole } = parseModelName(text);
  const [revision, base] = splitBase(whole);
  return [{ id, revision }, base ? parseModelName(base) : undefined];
}

export function shortName({ id, revision }: ModelName): string {
  return revision === 'main' ? id : `${id}@${revision}`;
}
