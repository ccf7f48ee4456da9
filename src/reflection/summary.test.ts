import { expect, it } from 'vitest';
import { createAssistant } from './assistant.ts';
import { activityOf } from './stages.ts';
import { scriptedModel } from './testing/scripted-model.ts';

const clauses = Array.from(
  { length: 120 },
  (_, at) => `Clause ${at + 1} sets a fee of ${1000 + at} euros for the mooring of a boat.`,
);
const sources = [
  { name: 'lease.txt', text: clauses.join('\n\n') },
  { name: 'menu.txt', text: 'Soup is served at noon.' },
];

async function summarise(content, summary, options = {}) {
  const script = (prompt) =>
    prompt.includes('Cover all of it,') ? 'The clauses set fees for boats. '.repeat(5) : summary;
  const model = scriptedModel(script);
  const activities = new Set();
  const { trace } = await createAssistant({ model, sources, embedder: null }).reply(
    [{ role: 'user', content }],
    {
      onEvent: (event) => activities.add(activityOf(event.trace)),
      ...options,
    },
  );
  return { trace, activities: [...activities], prompts: model.prompts };
}

it.each(['auto', 'none'])(
  'reads every passage once under %s, and says how far it is',
  async (strategy) => {
    const { trace, prompts, activities } = await summarise(
      'Summarise the lease in three sentences.',
      'It sets fees.',
      { strategy },
    );
    const { parts } = trace.sources;
    expect(
      clauses.map((clause) => prompts.filter((prompt) => prompt.includes(clause)).length),
    ).toEqual(clauses.map(() => 1));
    expect(prompts.join()).not.toContain('Soup');
    expect(activities.slice(0, parts + 1)).toEqual([
      ...Array.from({ length: parts }, (_, at) => `Reading part ${at + 1} of ${parts}`),
      'Joining the notes',
    ]);
    expect(Math.max(...prompts.map(({ length }) => length))).toBeLessThan(1200);
  },
);

it('holds the summary to the file, and not to the notes', async () => {
  const { trace } = await summarise(
    'What is this document about?',
    'Clause 120 sets a fee of 1119 euros. Clause 3 names Orla Venn.',
  );
  const [{ passage }] = trace.sources.citations;
  expect(trace.sources.passages[passage].text).toContain(clauses[119]);
  expect(trace.findings[0].message).toContain('Orla Venn');
});

it('can be stopped between its parts', async () => {
  const stop = new AbortController();
  const onEvent = ({ trace }) => trace.stages.length === 2 && stop.abort();
  const reply = summarise('Summarise it.', 'Never.', { signal: stop.signal, onEvent });
  await expect(reply).rejects.toThrow('You stopped this reply.');
});
