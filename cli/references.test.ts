import { join } from 'node:path';
import { expect, it } from 'vitest';
import { tinyModel } from '../src/engine/testing/tiny-model.ts';
import { makeZim } from '../src/reflection/retrieval/zim/testing/make-zim.ts';
import { readReferences } from './references.ts';
import { bytesOf, statusOf, useServers } from './server/testing/served.ts';
import { runCli } from './testing/run-cli.ts';

const world = useServers();
const zim = makeZim([{ title: 'Selm', html: '<p>Selm was founded in 1874.</p>' }]);
const filesOf = () =>
  world.folderOf({
    'shelf/towns.ZIM': zim,
    'shelf/notes/ferry.md': Buffer.from('Dogs travel free.'),
    'shelf/notes/empty.txt': Buffer.alloc(0),
    'shelf/.git/readme.txt': Buffer.from('Hidden.'),
    'shelf/photo.png': Buffer.from('PNG'),
    'pictures/photo.png': Buffer.from('PNG'),
    'half.zim': zim.subarray(0, 200),
    'questions.csv': Buffer.from('question,answer\nWhen was Selm founded?,the year 1874\n'),
    'news.eng.txt': Buffer.from('Good morning.\n'),
    'news.deu.txt': Buffer.from('Guten Morgen.\n'),
  });
const cli = (...args) =>
  runCli([...args, '--model', world.folderOf(tinyModel()), '--max-tokens', '4', '--json'], {
    HF_ENDPOINT: world.hub.url,
    SECOND_THOUGHT_CACHE: world.cacheRoot,
  });

it('takes the documents and archives of a folder, and goes on past one that it cannot read', async () => {
  const { files } = await readReferences([join(filesOf(), 'shelf')]);
  expect(files.map(({ name }) => name)).toEqual(['shelf/notes/ferry.md', 'shelf/towns.ZIM']);
});

it.each([
  ['half.zim', /half.zim is cut short/],
  ['gone.zim', /gone.zim cannot be read: there is no such file/],
  ['pictures', /has no text, PDF/],
])('refuses %s', async (name, message) => {
  await expect(readReferences([join(filesOf(), name)])).rejects.toThrow(message);
});

it('gives ask a shelf', async () => {
  const { stdout } = await cli(
    'ask',
    'When was Selm founded?',
    '--threshold',
    '0',
    '--reference',
    join(filesOf(), 'shelf'),
  );
  expect(JSON.parse(stdout).sources).toMatchObject({ given: 0, passages: [{ file: 'Selm' }] });
});

it('gives run a shelf, which a resumed run must have too', async () => {
  const folder = filesOf();
  const args = ['run', '--file', join(folder, 'questions.csv'), '--out', join(folder, 'out')];
  const { stdout } = await cli(...args, '--reference', join(folder, 'shelf/towns.ZIM'));
  expect(JSON.parse(stdout).experiment.references).toMatchObject([{ name: 'towns.ZIM' }]);
  expect((await cli(...args)).stderr).toMatch(/with another/);
});

it('still takes the translations of a text file', async () => {
  const [file, translations] = ['eng', 'deu'].map((code) => join(filesOf(), `news.${code}.txt`));
  const { stdout } = await cli(
    'run',
    '--file',
    file,
    '--reference',
    translations,
    '--strategy',
    'none',
  );
  expect(JSON.parse(stdout).experiment).not.toHaveProperty('references');
});

it('serves the files of the shelf, without their paths, and no others', async () => {
  const { files } = await readReferences([join(filesOf(), 'shelf')]);
  const server = await world.serve({ shelf: files });
  const { shelf } = await (await fetch(`${server.url}hub/mirror.json`)).json();
  expect(shelf).toEqual(files.map(({ name, bytes }) => ({ name, bytes })));
  expect(await bytesOf(fetch(`${server.url}hub/shelf-1`))).toEqual(zim);
  expect(await statusOf(server, 'hub/shelf-2')).toBe(400);
  expect(await statusOf(server, 'hub/shelf-0', { 'sec-fetch-site': 'cross-site' })).toBe(403);
});
