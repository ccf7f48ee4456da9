// How well claims are told from their near misses, by words alone and with the model as judge.
// Usage: npm run bench:claims -- MODEL [fit]
import { loadModel } from '../src/engine/load-model.ts';
import { judgeClaims, type Judge } from '../src/reflection/retrieval/entailment.ts';
import { assessSupport, type Verdict } from '../src/reflection/retrieval/support.ts';
import { CASES } from './claims-cases.ts';
import { share } from './sources-report.ts';

const [id, part] = process.argv.slice(2);
const model = await loadModel(id, { precision: 'q4' });
const judge: Judge = async (messages) =>
  (
    await model.generate({
      prompt: await model.render(messages, { thinking: false }),
      maxTokens: 1,
    })
  )[0];

const rows: { isTrue: boolean; words?: Verdict; judged?: Verdict }[] = [];
for (const [text, ...claims] of CASES.filter((_, at) => at % 2 === (part === 'fit' ? 0 : 1))) {
  const evidence = { question: '', passages: [{ file: 'notes.txt', text }] };
  for (const [at, claim] of claims.entries()) {
    const byWords = assessSupport(claim, evidence);
    const [judged] = await judgeClaims(byWords, evidence, judge);
    rows.push({ isTrue: at < 2, words: byWords[0]?.verdict, judged: judged?.verdict });
  }
}
for (const arm of ['words', 'judged'] as const) {
  const [ofTrue, ofFalse] = [true, false].map((is) =>
    share(
      rows.filter(({ isTrue }) => isTrue === is),
      (row) => row[arm] === 'supported',
    ),
  );
  console.log(`${arm}: cited ${ofTrue} true claims, and ${ofFalse} false ones`);
}
await model.dispose();
