import { Option } from 'commander';
import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { existsSync } from 'node:fs';
import { createServer, type AddressInfo } from 'node:net';
import { delimiter, join, resolve } from 'node:path';
import { setTimeout } from 'node:timers/promises';
import { RIVAL_WINDOW, THREADS } from '../plan.ts';
import { completionOf, timingOf, type ServerTimings } from './completion.ts';
import { endProcess, type Runtime } from './runtime.ts';

export interface LlamaServer extends Runtime {
  /** Special tokens are parsed, and no start token is added. */
  tokenize(text: string): Promise<number[]>;
  /** Quick where `ids` goes on from those of the last call. */
  topTokenAfter(ids: number[]): Promise<number>;
}

export const HOW_TO_GET =
  'Clone https://github.com/ggml-org/llama.cpp, run "cmake -B build && cmake --build build --config Release" in it, and name that folder with --llama-cpp or LLAMA_CPP.';

const POLL_MS = 100;
const MAX_LOG_LENGTH = 300;

export function llamaCppOption(): Option {
  return new Option('--llama-cpp <dir>', 'a built llama.cpp; without it, PATH is searched').env(
    'LLAMA_CPP',
  );
}

/** One of llama.cpp's programs or scripts, in its tree if that is named, or else on PATH. */
export function findTool(name: string, tree?: string): string | null {
  const folders = tree
    ? ['.', 'bin', 'build/bin', 'build/bin/Release'].map((each) => join(tree, each))
    : (process.env.PATH ?? '').split(delimiter).filter(Boolean);
  const paths = folders.flatMap((folder) => [
    resolve(folder, name),
    resolve(folder, `${name}.exe`),
  ]);
  return paths.find((path) => existsSync(path)) ?? null;
}

/** On loopback and on the CPU, with llama.cpp's defaults for all that computes. */
export async function startLlamaServer(program: string, file: string): Promise<LlamaServer> {
  const port = await freePort();
  const settings = {
    '--model': file,
    '--host': '127.0.0.1',
    '--port': port,
    '--threads': THREADS,
    '--ctx-size': RIVAL_WINDOW,
    '--parallel': 1,
    '--device': 'none',
    '--cache-ram': 0,
  };
  const child = spawn(program, Object.entries(settings).flat().map(String), {
    stdio: ['ignore', 'ignore', 'pipe'],
  });
  let log = '';
  child.stderr.on('data', (piece) => (log = (log + piece).slice(-MAX_LOG_LENGTH)));
  await once(child, 'spawn');

  const origin = `http://127.0.0.1:${port}`;
  while (!(await fetch(`${origin}/health`).catch(() => null))?.ok) {
    if (child.exitCode !== null || child.signalCode !== null) {
      throw new Error(`llama-server did not start: …${log.trim().replaceAll('\n', ' ')}`);
    }
    await setTimeout(POLL_MS);
  }
  const post = async <T>(path: string, body: object): Promise<T> => {
    const response = await fetch(origin + path, { method: 'POST', body: JSON.stringify(body) });
    if (!response.ok) throw new Error(`llama-server refused ${path}: ${await response.text()}`);
    return (await response.json()) as T;
  };
  const tokensFrom = async (path: string, body: object): Promise<number[]> =>
    (await post<{ tokens: number[] }>(path, body)).tokens;

  return {
    label: 'native llama.cpp',
    pid: child.pid!,
    async time(prompt, tokens) {
      type Reply = { timings: ServerTimings; content: string };
      const { timings, content } = await post<Reply>('/completion', completionOf(prompt, tokens));
      return timingOf(timings, content);
    },
    tokenize: (content) => tokensFrom('/tokenize', { content, parse_special: true }),
    async topTokenAfter(prompt) {
      const request = { prompt, max_tokens: 1, temperature: 0, return_tokens: true };
      return (await tokensFrom('/completion', request))[0];
    },
    stop: () => endProcess(child),
  };
}

async function freePort(): Promise<number> {
  const server = createServer().listen(0, '127.0.0.1');
  await once(server, 'listening');
  const { port } = server.address() as AddressInfo;
  await once(server.close(), 'close');
  return port;
}
