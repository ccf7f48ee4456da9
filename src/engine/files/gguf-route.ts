// Finds a model's GGUF files in a repository, and checks their headers before any is downloaded.
import { Fault } from '../fault.ts';
import type { Precision } from '../model.ts';
import { describeGguf } from '../weights/open.ts';
import { partsOf } from '../weights/gguf.ts';
import type { Repository } from './repository.ts';
import type { Route, Wish } from './route.ts';

const USUAL_TAGS: Partial<Record<Precision, string[]>> = {
  q4: ['Q4_K_M', 'Q4_K_S', 'IQ4_XS', 'Q4_0'],
  q8: ['Q8_0'],
  f16: ['F16', 'BF16'],
  f32: ['BF16', 'F16', 'F32'],
};
const MAX_NAMED = 12;

/** Null where the repository has no GGUF file, and none was asked for. */
export async function ggufRoute(repository: Repository, wish: Wish): Promise<Route | null> {
  const first = await findFile(repository, wish);
  if (!first) return null;
  const files = partsOf(first);
  const open = repository.peek.bind(repository);
  const { precision, parameters } = await describeGguf({ open }, files);
  return { kind: 'gguf', files, precision, parameters };
}

async function findFile(repository: Repository, { tag, precision }: Wish): Promise<string | null> {
  const isName = tag !== undefined && (!repository.isRemote || /\.gguf$/i.test(tag));
  if (isName && (!repository.isRemote || (await repository.size(tag)) !== null)) return tag;
  const listed = await repository.list();
  if (!listed && tag && !isName) return guessFile(repository, tag);
  const models = (listed ?? []).filter(
    (file) => /\.gguf$/i.test(file) && !/mmproj|imatrix/i.test(file) && partsOf(file)[0] === file,
  );
  if (!tag && models.length <= 1) return models[0] ?? null;

  const tags = tag ? [tag] : (USUAL_TAGS[precision ?? 'q4'] ?? []).concat(precision ? [] : 'Q8_0');
  for (const each of tags) {
    const pattern = new RegExp(
      `(?:^|[/._-])${each.replaceAll('.', '\\.')}(?:-\\d{5}-of-\\d{5})?\\.gguf$`,
      'i',
    );
    // Of `M-Q4_0` and `M-UD-Q4_0`, the plainer is meant.
    const found = models.filter((file) => pattern.test(file)).sort((a, b) => a.length - b.length);
    // A person's folder may hold several models, where a repository holds several builds of one.
    if (found.length === 1 || (found.length > 1 && repository.isRemote)) return found[0];
  }
  const others =
    models.length > 0
      ? `It has ${models.slice(0, MAX_NAMED).join(', ')}. Name one of them.`
      : 'Check the name, or choose another model.';
  const cause = tag ? `has no GGUF file for ${tag}` : 'has several GGUF files';
  throw new Fault('unknown-model', `${repository.name} ${cause}. ${others}`);
}

/** For a mirror that does not list its files: the names that converters usually give. */
async function guessFile(repository: Repository, tag: string): Promise<string> {
  const model = /\/([^@]+?)(?:[-_.]GGUF)?(?:@|$)/i.exec(repository.name)![1];
  const names = [`${model}-${tag.toUpperCase()}.gguf`, `${model}.${tag.toUpperCase()}.gguf`];
  for (const name of [...names, ...names.map((each) => each.toLowerCase())]) {
    if ((await repository.size(name)) !== null) return name;
  }
  throw new Fault(
    'unknown-model',
    `No GGUF file for ${tag} was found in ${repository.name}. Check the name, or give the file's own after the colon.`,
  );
}
