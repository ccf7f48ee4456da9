// Times each feature through each interface that has it. docs/results.md has the method.
// Usage: npm run bench:interfaces -- [--only FEATURE,FEATURE] [--through INTERFACE,INTERFACE]
import { mkdtemp, rm } from 'node:fs/promises';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { Command } from 'commander';
import { median } from 'simple-statistics';
import { integerIn, listOf, oneOf } from '../../cli/options.ts';
import { startServer } from '../../cli/server/server.ts';
import { printBlocks, printLine } from '../../cli/terminal.ts';
import { cacheRoot, hubUrl } from '../../src/engine/hosts/node/environment.ts';
import { figure } from '../../src/lab/experiments/speed/measure.ts';
import { aligned } from '../../src/lab/runs/labels.ts';
import { visit } from '../app/visit.ts';
import { FEATURES, type Feature, type Timers } from './inputs.ts';
import { timersIn } from './page.ts';
import { commandsIn, LIBRARY } from './programs.ts';

const INTERFACES = ['library', 'endpoint', 'command line', 'page'];
const features = Object.keys(FEATURES) as Feature[];

const { only, through, rounds } = new Command('bench:interfaces')
  .option('--only <features>', features.join(', '), listOf(oneOf(features)), features)
  .option('--through <interfaces>', INTERFACES.join(', '), listOf(oneOf(INTERFACES)), INTERFACES)
  .option('--rounds <n>', 'the median of this many is given', integerIn(1, 99), 1)
  .parse()
  .opts<{ only: Feature[]; through: string[]; rounds: number }>();

async function measure(timers: Record<string, Timers>): Promise<string[][]> {
  const rows = [['Seconds', ...through]];
  for (const feature of only) {
    const { title, unit, sizes } = FEATURES[feature];
    for (const size of sizes) {
      const times = through.map((): number[] => []);
      for (let round = 0; round < rounds; round++) {
        for (const [at, name] of through.entries()) {
          const ms = await timers[name][feature]?.(size);
          if (ms !== undefined) times[at].push(ms / 1000);
        }
      }
      const cells = times.map((each) => (each.length > 0 ? figure(median(each)) : '–'));
      rows.push([`${title}, ${size.toLocaleString('en')}${unit}`, ...cells]);
      printLine(rows.at(-1)!.join('  '));
    }
  }
  return rows;
}

const folder = await mkdtemp(join(tmpdir(), 'second-thought-bench-'));
const address = { port: 0, host: '127.0.0.1', hubUrl: hubUrl(), cacheRoot: cacheRoot() };
const server = await startServer({ ...address, appFolder: 'dist' });
try {
  const rows = await visit(server.url, (page) =>
    measure({ library: LIBRARY, ...commandsIn(folder), page: timersIn(page, folder) }),
  );
  printBlocks([aligned(rows)]);
} finally {
  await server.close();
  await rm(folder, { recursive: true });
}
