// Prints each everyday answer that Auto changes or offers to change, for someone to read.
// Usage: npm run bench:everyday -- [MODEL]
import { loadModel } from '../src/engine/load-model.ts';
import { createAssistant } from '../src/reflection/assistant.ts';
import { answerOf, fullText, offeredIn, versionsOf } from '../src/reflection/trace.ts';
import { REQUESTS } from './everyday-requests.ts';

const [model = 'HuggingFaceTB/SmolLM2-360M-Instruct'] = process.argv.slice(2);
const generator = await loadModel(model);
const counts = { requests: REQUESTS.length, flagged: 0, replaced: 0, offered: 0 };

for (let at = 0; at < REQUESTS.length; at += generator.info.batchSize) {
  const batch = REQUESTS.slice(at, at + generator.info.batchSize).map(async (content) => {
    const messages = [{ role: 'user' as const, content }];
    return { content, trace: await createAssistant({ model: generator }).reply(messages).trace };
  });
  for (const { content, trace } of await Promise.all(batch)) {
    const [draft] = versionsOf(trace);
    const [isFlagged, isReplaced] = [trace.gate?.cause === 'check', trace.answerId !== draft.id];
    const offer = offeredIn(trace);
    counts.flagged += Number(isFlagged);
    counts.replaced += Number(isReplaced);
    counts.offered += Number(Boolean(offer));
    if (!isFlagged && !isReplaced && !offer) continue;
    console.log(`## ${content}\n${trace.outcome!.reason}\n\nDraft: ${fullText(draft)}\n`);
    if (isReplaced) console.log(`Answer: ${answerOf(trace)}\n`);
    if (offer) console.log(`Offered: ${fullText(offer)}\n`);
  }
}
console.table(counts);
await generator.dispose();
