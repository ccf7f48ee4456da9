import { readFile, stat } from 'node:fs/promises';
import { createRequire } from 'node:module';
import { basename } from 'node:path';
import * as v from 'valibot';
import { badInput, Fault, messageOf } from '../src/engine/fault.ts';
import { loadNativeEmbedder } from '../src/engine/hosts/node/embedder.ts';
import type { Message } from '../src/engine/model.ts';
import { JsonError, parseJson } from '../src/lab/tasks/files/json.ts';
import {
  checkFileSize,
  checkRoom,
  type SourceDocument,
} from '../src/reflection/retrieval/documents/document.ts';
import { readDocument } from '../src/reflection/retrieval/documents/read.ts';
import { decodeText } from '../src/reflection/text/decode.ts';
import { withoutFence } from '../src/reflection/text/markup.ts';
import { printLine } from './terminal.ts';

const STDIN = '-';
/** Far above what any model's context window holds. */
const MAX_INPUT_MEGABYTES = 20;
const EXAMPLE = '[{"role": "user", "content": "Hello"}]';

/** OpenAI's messages, whose content may be a list of text parts. */
const Conversation = v.array(
  v.object(
    {
      role: v.pipe(
        v.string('must be text'),
        v.transform((role) => role.trim().toLowerCase().replace('developer', 'system')),
        v.picklist(['system', 'user', 'assistant'], 'must be system, user or assistant'),
      ),
      content: v.union(
        [
          v.string(),
          v.pipe(
            v.array(v.object({ text: v.string() })),
            v.transform((parts) => parts.map(({ text }) => text).join('\n')),
          ),
        ],
        'must be text',
      ),
    },
    'is missing, or is not a message',
  ),
  'must be a list',
);

/**
 * What `ask` answers: the conversation in a file, if one is named, and then the question. Standard
 * input is read only where `-` asks for it or nothing else is given, since a caller may leave it open.
 */
export async function readMessages(
  words: string[],
  { conversation, system }: { conversation?: string; system?: string },
): Promise<Message[]> {
  if (words.filter((word) => word !== STDIN).length > 1) {
    throw badInput('The question came as several arguments. Put it in quotes.');
  }
  if ([...words, conversation].filter((word) => word === STDIN).length > 1) {
    throw badInput('Standard input can be read only once. Give "-" for one thing.');
  }
  const messages = conversation === undefined ? [] : await readConversation(conversation);
  const parts =
    words.length === 0 && conversation === undefined && !process.stdin.isTTY ? [STDIN] : words;
  if (parts.length > 0 || conversation === undefined) {
    const texts = parts.map(async (part) =>
      part === STDIN ? (await readText(part)).trimEnd() : part,
    );
    const content = (await Promise.all(texts)).join('\n\n');
    if (!content.trim()) {
      throw badInput('The question is empty. Put it in quotes after ask, or pipe it in.');
    }
    messages.push({ role: 'user', content });
  }
  if (messages.at(-1)?.role !== 'user') {
    throw badInput("The conversation does not end with the user's turn. Add a question in quotes.");
  }
  if (!system) return messages;
  if (messages.some(({ role }) => role === 'system')) {
    throw badInput('The conversation has a system prompt already. Leave out --system.');
  }
  return [{ role: 'system', content: system }, ...messages];
}

/** A list of messages, an object with `messages`, or one message on each line. */
async function readConversation(path: string): Promise<Message[]> {
  const refusal = (cause: string): Fault =>
    badInput(
      `The conversation in ${nameOf(path)} cannot be read (${cause}). Give JSON such as ${EXAMPLE}.`,
    );
  const text = withoutFence(await readText(path));
  const lines = text.split('\n').filter((line) => line.trim());
  const isJsonLines = lines.length > 1 && lines.every((line) => /^\s*\{.*\}\s*$/.test(line));
  let value: unknown;
  try {
    value = parseJson(path, isJsonLines ? `[${lines.join(',\n')}]` : text).value;
  } catch (error) {
    throw refusal((error instanceof JsonError ? `line ${error.line}: ` : '') + messageOf(error));
  }
  const { messages = 'role' in Object(value) ? [value] : value } = Object(value);
  const { success, output, issues } = v.safeParse(Conversation, messages);
  if (success) return output;
  const [index, field] = issues[0].path?.map(({ key }) => key) ?? [];
  const place =
    index === undefined
      ? 'the messages'
      : `${field ? `the ${field} of ` : ''}message ${Number(index) + 1}`;
  throw refusal(`${place} ${issues[0].message}`);
}

async function readText(path: string): Promise<string> {
  const chunks: Uint8Array[] = [];
  let size = 0;
  for await (const chunk of path === STDIN ? process.stdin : [await bytesAt(path)]) {
    chunks.push(chunk);
    if ((size += chunk.length) <= MAX_INPUT_MEGABYTES * 1e6) continue;
    throw badInput(
      `There are over ${MAX_INPUT_MEGABYTES} MB in ${nameOf(path)}, which no model can read at once. Give a long text as a --source.`,
    );
  }
  return size === 0 ? '' : decodeText(nameOf(path), Buffer.concat(chunks));
}

const nameOf = (path: string): string => (path === STDIN ? 'standard input' : path);

export function loadCMap(name: string): Promise<Uint8Array> {
  const path = createRequire(import.meta.url).resolve(`pdfjs-dist/cmaps/${basename(name)}`);
  return readFile(path).then((bytes) => new Uint8Array(bytes));
}

export async function readSources(paths: string[]): Promise<SourceDocument[]> {
  const documents: SourceDocument[] = [];
  const distinct = [...new Set(paths)];
  for (const path of distinct) {
    const isAmbiguous = distinct.filter((other) => basename(other) === basename(path)).length > 1;
    const name = isAmbiguous ? path : basename(path);
    const document = await readSource(path, name);
    checkRoom(document, documents);
    documents.push(document);
  }
  return documents;
}

export async function readSource(path: string, name: string): Promise<SourceDocument> {
  const document = await readDocument(name, await bytesAt(path), { loadCMap });
  if (document.warning) printLine(`${name}: ${document.warning}`);
  return document;
}

/** Says so if the search has to go by words. */
export function embedderOrNull(): Promise<Awaited<ReturnType<typeof loadNativeEmbedder>> | null> {
  return loadNativeEmbedder({ onNotice: printLine }).catch((error: unknown) => {
    printLine(`Searching by words only, as the search model did not load. ${messageOf(error)}`);
    return null;
  });
}

async function bytesAt(path: string): Promise<Uint8Array> {
  try {
    const stats = await stat(path);
    if (stats.isDirectory())
      throw badInput(
        `${path} is a folder. Name each file that you want, or give it as a --reference.`,
      );
    checkFileSize(path, stats.size);
    return await readFile(path);
  } catch (error) {
    if (error instanceof Fault) throw error;
    const missing = (error as NodeJS.ErrnoException).code === 'ENOENT';
    const cause = missing ? 'there is no such file' : messageOf(error);
    throw badInput(`${path} cannot be read: ${cause}. Check the path.`, error);
  }
}
