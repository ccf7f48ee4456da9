// The page's own speed: its first screen, streaming, memory and large stores.
// Usage: npm run bench:app -- [--only NAME,NAME] [--json] [--dir BUILD] [--traces FOLDER]
import { Command } from 'commander';
import { listOf, oneOf } from '../../cli/options.ts';
import { startTinyApp, type TinyApp } from '../../e2e/support/tiny-hub.ts';
import { measureEngine, measureManyChats, measureOneChat } from './memory.ts';
import { measureScale } from './scale.ts';
import { measureStreaming } from './streaming.ts';
import { firstScreenBytes, visit, type Figures } from './visit.ts';

const PARTS: Record<string, (app: TinyApp) => Promise<Figures>> = {
  'first-screen': async ({ url }) => ({ gzipKb: (await visit(url, firstScreenBytes)) / 1000 }),
  streaming: ({ url }) => measureStreaming(url, options.traces),
  'one-chat': ({ url }) => measureOneChat(url),
  'many-chats': measureManyChats,
  engine: measureEngine,
  scale: ({ url }) => measureScale(url),
};

const names = Object.keys(PARTS);
const options = new Command('bench:app')
  .option('--only <names>', 'the parts to run', listOf(oneOf(names)), names)
  .option('--json', 'print {PART: {FIGURE: number}}')
  .option('--dir <folder>', 'the built app', 'dist')
  .option('--traces <folder>', 'profile the streaming too, and save traces for DevTools there')
  .parse()
  .opts<{ only: string[]; json?: boolean; dir: string; traces?: string }>();

const app = await startTinyApp(options.dir);
const results: Record<string, Figures> = {};
try {
  for (const name of options.only) {
    console.error(`Measuring ${name}…`);
    const figures = Object.entries(await PARTS[name](app));
    results[name] = Object.fromEntries(figures.map(([key, value]) => [key, +value.toFixed(2)]));
    if (!options.json) console.table(results[name]);
  }
} finally {
  await app.close();
}
if (options.json) console.log(JSON.stringify(results));
