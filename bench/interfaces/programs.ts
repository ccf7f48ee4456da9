// The interfaces that programs use: the library, the command line and the endpoint.
import { execFile, spawn } from 'node:child_process';
import { once } from 'node:events';
import { writeFile } from 'node:fs/promises';
import { join } from 'node:path';
import { fileURLToPath } from 'node:url';
import { promisify } from 'node:util';
import OpenAI from 'openai';
import { range } from '../../src/engine/runtime/decoder.ts';
import { createAssistant, loadModel, openShelf } from '../../src/index.ts';
import type { AssistantOptions, Message, Precision } from '../../src/index.ts';
import * as inputs from './inputs.ts';
import { ANSWER_TOKENS, MODEL, timed, timeFact, type Timers } from './inputs.ts';

const CLI = fileURLToPath(new URL('../../bin/second-thought.js', import.meta.url));

interface Named {
  id: string;
  precision: Precision;
}

/** Answers, with Auto unless `isPlain`. */
type Ask = (
  messages: Message[],
  maxTokens: number,
  isPlain?: boolean,
) => Promise<{ answer: string }>;
/** Starts a model for `work`, and ends it afterwards. */
type WithModel = (model: Named, work: (ask: Ask) => Promise<number>) => Promise<number>;

const user = (content: string): Message => ({ role: 'user', content });
const flagsOf = ({ id, precision }: Named): string[] => ['--model', id, '--precision', precision];

function warmed(withModel: WithModel, work: (ask: Ask) => Promise<number>): Promise<number> {
  return withModel(MODEL, (ask) => ask([user('Hello')], 8).then(() => work(ask)));
}

function timeQuestion(withModel: WithModel, fact: inputs.Fact): Promise<number> {
  return warmed(withModel, (ask) => timeFact(fact, (text) => ask([user(text)], ANSWER_TOKENS)));
}

/** The timers of an interface that keeps its model between requests. */
function conversing(withModel: WithModel): Timers {
  const explain = (ask: Ask, topic: number, tokens: number): ReturnType<Ask> =>
    ask([user(inputs.questionOf(topic))], tokens, true);
  return {
    async load(millions) {
      const model = inputs.modelOfSize(millions);
      await withModel(model, async () => 0);
      const began = performance.now();
      return withModel(model, (ask) =>
        ask([user('Hello')], 1, true).then(() => performance.now() - began),
      );
    },
    reply: (tokens) => warmed(withModel, (ask) => timed(() => explain(ask, 0, tokens))),
    turn: (words) =>
      warmed(withModel, async (ask) => {
        const first = user(inputs.firstTurn(words));
        const { answer: content } = await ask([first], 1);
        return timed(() => ask([first, { role: 'assistant', content }, user(inputs.FOLLOW_UP)], 1));
      }),
    clients: (count) =>
      warmed(withModel, (ask) =>
        timed(() =>
          Promise.all(range(0, count).map((at) => explain(ask, at, inputs.CLIENT_TOKENS))),
        ),
      ),
  };
}

function inLibrary(options: Partial<AssistantOptions> = {}): WithModel {
  return async ({ id, precision }, work) => {
    const model = await loadModel(id, { precision });
    const assistant = createAssistant({ model, ...options });
    const ask: Ask = async (messages, maxTokens, isPlain) =>
      assistant.reply(messages, { maxTokens, strategy: isPlain ? 'none' : 'auto' });
    return work(ask).finally(() => model.dispose());
  };
}

export const LIBRARY: Timers = {
  ...conversing(inLibrary()),
  attach(pages) {
    const sources = [{ name: 'notes.txt', text: inputs.pagesOf(pages).join('\n\n') }];
    // A first request would already index the file.
    return inLibrary({ sources })(MODEL, (ask) =>
      timeFact(inputs.IN_THE_FILE, (text) => ask([user(text)], ANSWER_TOKENS)),
    );
  },
  async lookUp(articles) {
    const archive = new Blob([inputs.archiveOf(articles) as BlobPart]);
    const shelf = await openShelf([{ name: 'harbours.zim', archive }]);
    return timeQuestion(inLibrary({ shelf }), inputs.IN_THE_ARCHIVE);
  },
};

function onEndpoint(...flags: string[]): WithModel {
  return async (model, work) => {
    const words = [CLI, 'serve', '--port', '0', ...flagsOf(model), ...flags];
    const server = spawn(process.execPath, words, { stdio: ['ignore', 'pipe', 'ignore'] });
    try {
      const [greeting] = await Promise.race([once(server.stdout, 'data'), once(server, 'exit')]);
      const address = /running at (\S+)/.exec(String(greeting))?.[1];
      if (!address) throw new Error(`This did not start: node ${words.join(' ')}`);
      const client = new OpenAI({ baseURL: new URL('v1', address).href, apiKey: 'unused' });
      return await work(async (messages, maxTokens, isPlain) => {
        const completion = await client.chat.completions.create({
          model: model.id,
          messages,
          max_completion_tokens: maxTokens,
          ...(isPlain && { reasoning_effort: 'none' }),
        });
        return { ...completion, answer: completion.choices[0].message.content ?? '' };
      });
    } finally {
      server.kill();
    }
  };
}

async function run(...words: (string | number)[]): Promise<string> {
  const all = [CLI, ...words.map(String)];
  return (await promisify(execFile)(process.execPath, all, { maxBuffer: 2 ** 28 })).stdout;
}

/** `folder` is for the files that they are given. */
export function commandsIn(folder: string): Record<'command line' | 'endpoint', Timers> {
  async function saved(name: string, content: string | Uint8Array): Promise<string> {
    await writeFile(join(folder, name), content);
    return join(folder, name);
  }
  const ask = (question: string, tokens: number, ...flags: string[]): Promise<string> =>
    run('ask', question, ...flagsOf(MODEL), '--max-tokens', tokens, '--json', ...flags);
  const timeRun = (command: string, items: number): Promise<number> => {
    const sizes = ['--limit', items, '--max-tokens', inputs.RUN_TOKENS];
    return timed(() => run(command, ...flagsOf(MODEL), '--task', 'word-problems', ...sizes));
  };

  const commandLine: Timers = {
    async load(millions) {
      const flags = [...flagsOf(inputs.modelOfSize(millions)), '--strategy', 'none'];
      const first = (): Promise<string> => run('ask', 'Hello', ...flags, '--max-tokens', 1);
      await first();
      return timed(first);
    },
    reply: (tokens) => timed(() => ask(inputs.questionOf(0), tokens, '--strategy', 'none')),
    async turn(words) {
      const earlier = [user(inputs.firstTurn(words)), { role: 'assistant', content: 'Notes' }];
      const path = await saved('chat.json', JSON.stringify(earlier));
      return timed(() => ask(inputs.FOLLOW_UP, 1, '--conversation', path));
    },
    async attach(pages) {
      const path = await saved('notes.pdf', inputs.pdfOf(pages));
      return timeFact(inputs.IN_THE_FILE, (text) => ask(text, ANSWER_TOKENS, '--source', path));
    },
    async lookUp(articles) {
      const path = await saved('harbours.zim', inputs.archiveOf(articles));
      return timeFact(inputs.IN_THE_ARCHIVE, (text) =>
        ask(text, ANSWER_TOKENS, '--reference', path),
      );
    },
    experiment: (items) => timeRun('run', items),
    probe: (problems) => timeRun('probe', problems),
  };
  const endpoint: Timers = {
    ...conversing(onEndpoint()),
    async lookUp(articles) {
      const path = await saved('harbours.zim', inputs.archiveOf(articles));
      return timeQuestion(onEndpoint('--reference', path), inputs.IN_THE_ARCHIVE);
    },
  };
  return { 'command line': commandLine, endpoint };
}
