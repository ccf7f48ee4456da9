// Times opening an archive and a look-up in it, at two sizes in one run.
// Usage: npm run bench:archive -- SMALL.zim LARGE.zim, or with no files to write two.
import { mkdtemp, rm, writeFile } from 'node:fs/promises';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { median } from 'simple-statistics';
import { openOnDisk } from '../cli/references.ts';
import { createRandom } from '../src/engine/random.ts';
import { describeArchive, passagesIn } from '../src/reflection/retrieval/zim/archive.ts';
import { makeZim } from '../src/reflection/retrieval/zim/testing/make-zim.ts';
import { ZimFile } from '../src/reflection/retrieval/zim/zim-file.ts';

const SIZES = [10_000, 1_000_000];
const REPEATS = 40;

const folder = await mkdtemp(join(tmpdir(), 'archives-'));
const paths = process.argv.slice(2);
for (const length of paths.length > 0 ? [] : SIZES) {
  const pages = Array.from({ length }, (_, at) => ({
    title: `${'BDKLMRST'[at % 8]}${((at * 7919) % length).toString(36)}o Harbour`,
    html: `<p>It has ${at} boats.</p>`,
  }));
  paths.push(join(folder, `${length}.zim`));
  await writeFile(paths.at(-1)!, makeZim(pages));
}

const random = createRandom(0);
const runs = paths.map((path) => ({
  path,
  entries: 0,
  open: [] as number[],
  lookUp: [] as number[],
  read: [] as number[],
}));
for (let count = 0; count < REPEATS; count++) {
  for (const run of runs) {
    const file = (await openOnDisk(run.path))!;
    const zim = await ZimFile.open(run.path, file);
    const { from, to } = await zim.titlesFrom('');
    const { title } = await zim.titled(from + Math.floor(random.float() * (to - from)));

    let bytes = 0;
    const counted = {
      ...file,
      read: (at: number, length: number) => ((bytes += length), file.read(at, length)),
    };
    const began = performance.now();
    const info = await describeArchive(run.path, file);
    const opened = performance.now();
    const leads = {
      typed: `How many boats does ${title} have?`,
      written: `${title} has 12 boats.`,
    };
    const passages = await passagesIn({ ...info, open: async () => counted }, leads);
    run.lookUp.push(performance.now() - opened);
    if (passages.length === 0) throw new Error(`${title} was not found.`);
    run.open.push(opened - began);
    run.read.push(bytes);
    run.entries = zim.entryCount;
  }
}
console.table(
  runs.map(({ entries, open, lookUp, read }) => ({
    entries,
    'opening, ms': median(open).toFixed(1),
    'a look-up, ms': median(lookUp).toFixed(1),
    'kB read and held': Math.round(median(read) / 1000),
  })),
);
await rm(folder, { recursive: true });
