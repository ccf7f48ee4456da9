import type { Page } from '@playwright/test';
import { traceOfTurn, type Turn } from '../../src/lab/insights/testing/made-up-chat.ts';
import { packTokens } from '../../src/store/token-packing.ts';

/** Stores these turns as one chat, each on a branch of its own, and reloads the page. */
export async function seedChat(page: Page, conversationId: string, turns: Turn[]) {
  const conversation = { id: conversationId, title: conversationId, createdAt: 0, updatedAt: 0 };
  const tables = {
    conversations: [{ ...conversation, throughId: null, length: 2 * turns.length }],
    messages: [] as object[],
    traces: [] as object[],
    stages: [] as object[],
    ratings: [] as object[],
  };
  for (const [at, turn] of turns.entries()) {
    const id = `${conversationId}-${at}`;
    const { stages, ...header } = traceOfTurn(id, turn);
    const { chosenId = null, reveal, thumbs = {} } = turn;
    const [asked, text] = [`${id}-asked`, `Question ${at} of ${conversationId}`];
    const message = { conversationId, text, chosenId: null };
    tables.messages.push(
      { ...message, id: asked, parentId: null, sequence: 2 * at, role: 'user' },
      {
        ...message,
        id,
        parentId: asked,
        sequence: 2 * at + 1,
        role: 'assistant',
        chosenId,
        reveal,
      },
    );
    tables.traces.push(header);
    for (const [position, { lead, tokens, ...stage }] of stages.entries()) {
      const packedTokens = [...packTokens(tokens)];
      tables.stages.push({ ...stage, traceId: id, position, leadLength: 0, packedTokens });
    }
    for (const [stageId, thumb] of Object.entries(thumbs)) {
      tables.ratings.push({ traceId: id, stageId, thumb, note: '', ratedAt: 0 });
    }
  }
  await page.getByRole('main').waitFor();
  // As one text, which reaches the page many times faster than the objects would.
  await page.evaluate(async (json) => {
    const tables: Record<string, object[]> = JSON.parse(json, (key, value) =>
      key === 'packedTokens' ? new Uint8Array(value) : value,
    );
    const opening = indexedDB.open('second-thought');
    await new Promise((resolve) => (opening.onsuccess = resolve));
    const writing = opening.result.transaction(Object.keys(tables), 'readwrite');
    for (const [name, rows] of Object.entries(tables)) {
      for (const row of rows) writing.objectStore(name).put(row);
    }
    await new Promise((resolve) => (writing.oncomplete = resolve));
  }, JSON.stringify(tables));
  await page.reload();
}
