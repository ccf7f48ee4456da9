import { fstatSync, writeFileSync } from 'node:fs';
import type { LoadOptions, ProgressListener } from '../src/engine/spec.ts';
import type { RunProgress } from '../src/lab/runs/queue.ts';

const PLAIN_INTERVAL_MS = 10_000;
const LIVE_INTERVAL_MS = 100;
const CLEAR_LINE = '\r\x1b[K';

let shown = { topic: '', at: 0 };

/** Removes control characters, so that text from a model or a file cannot control the terminal. */
export function stripControls(text: string): string {
  return text.replace(/[^\P{Cc}\n\t]/gu, '');
}

/** Prints a line on standard error, which carries everything but the result. */
export function printLine(text: string): void {
  clearStatus();
  process.stderr.write(`${stripControls(text)}\n`);
}

/** Rewrites one line on a terminal; elsewhere it prints a line every few seconds. */
export function showStatus(topic: string, detail: string): void {
  const live = process.stderr.isTTY;
  const at = performance.now();
  if (topic === shown.topic && at - shown.at < (live ? LIVE_INTERVAL_MS : PLAIN_INTERVAL_MS))
    return;
  shown = { topic, at };
  const text = stripControls(`${topic} ${detail}`);
  process.stderr.write(live ? CLEAR_LINE + text.slice(0, process.stderr.columns - 1) : `${text}\n`);
}

export function clearStatus(): void {
  if (process.stderr.isTTY && shown.topic) process.stderr.write(CLEAR_LINE);
  shown = { topic: '', at: 0 };
}

/** The options that make `loadModel` report on the terminal. */
export function loadingShown(model: string): Pick<LoadOptions, 'onProgress' | 'onNotice'> {
  return { onProgress: showLoading(model), onNotice: printLine };
}

export function showLoading(model: string): ProgressListener {
  return ({ phase, done, total }) => {
    if (phase === 'throttled') {
      return printLine(
        `The hub has had too many requests from this network. Waiting for ${model}…`,
      );
    }
    if (total < 1e6 || done === total) return;
    const megabytes = `${Math.round(done / 1e6)} of ${Math.round(total / 1e6)} MB`;
    if (phase === 'starting' && !process.stderr.isTTY) return;
    const doing =
      { converting: 'Converting', starting: 'Loading' }[phase as string] ?? 'Downloading';
    showStatus(`${doing} ${model}:`, megabytes);
  };
}

/** JSON escapes the C0 controls already; this escapes the rest, and those that reorder text. */
export function jsonLine(value: unknown): string {
  const escape = (control: string): string =>
    `\\u${control.charCodeAt(0).toString(16).padStart(4, '0')}`;
  return `${JSON.stringify(value).replace(/[\x7f-\x9f\u2028-\u202e\u2066-\u2069]/g, escape)}\n`;
}

export function printJson(value: unknown): void {
  process.stdout.write(jsonLine(value));
}

/** Fails the command if its result cannot be written whole. */
export function watchOutput(): void {
  const { stdout } = process;
  if (fstatSync(stdout.fd).isFile()) {
    // Node writes to a file once, and says nothing if the disk took only a part.
    stdout._write = (chunk: Buffer, _encoding, done): void => {
      try {
        writeFileSync(stdout.fd, chunk);
      } catch (error) {
        return done(error as Error);
      }
      done();
    };
  }
  stdout.on('error', ({ code, message }: NodeJS.ErrnoException) => {
    // A reader such as `head` may close the pipe early.
    if (code === 'EPIPE') process.exit();
    printLine(`error: Cannot write the output (${message}). Make room, or send it elsewhere.`);
    process.exit(1);
  });
}

/** Prints groups of lines, with a blank line between them. */
export function printBlocks(blocks: string[][]): void {
  const text = blocks.flatMap((lines) => (lines.length > 0 ? [lines.join('\n')] : [])).join('\n\n');
  process.stdout.write(`${stripControls(text)}\n`);
}

export function showProgress({ done, total, msLeft }: RunProgress): void {
  const seconds = Math.round((msLeft ?? 0) / 1000);
  const left = seconds < 90 ? `${seconds} s` : `${Math.round(seconds / 60)} min`;
  showStatus('Running:', `${done} of ${total} items${msLeft ? `, about ${left} left` : ''}`);
}
