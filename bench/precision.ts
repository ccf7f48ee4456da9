// How closely 8-bit weights follow float32, teacher-forced on float32's own greedy answers.
// Usage: npm run bench:precision -- [MODEL]
import { mean } from 'simple-statistics';
import { loadNativeModel } from '../cli/native-model.ts';
import { findScorer } from '../src/lab/scorers/index.ts';
import { findTask } from '../src/lab/tasks/index.ts';

const [id = 'HuggingFaceTB/SmolLM2-360M-Instruct'] = process.argv.slice(2);
const TASKS = ['word-problems', 'facts', 'constraints', 'translation'];
const ITEMS_PER_TASK = 8;
const MAX_TOKENS = 80;

const exact = await loadNativeModel({ model: id, precision: 'f32' });
const quantised = await loadNativeModel({ model: id, precision: 'q8' });
const conversations = TASKS.map(findTask).flatMap((task) => {
  const { items } = task.items({ level: null, seed: 0, count: ITEMS_PER_TASK });
  return items.map((item) => findScorer(task.scorer).prompt(item, []));
});

const compared = await Promise.all(
  conversations.map(async (messages) => {
    const prompt = await exact.render(messages);
    const [{ tokens: expected }] = await exact.generate({ prompt, maxTokens: MAX_TOKENS });
    const ids = expected.map((token) => token.id);
    return (await quantised.score(prompt, ids)).tokens.map((token, at) => ({
      sameTop: Number(token.alternatives[0].id === token.id),
      error: Math.abs(token.entropyBits - expected[at].entropyBits),
    }));
  }),
);
const tokens = compared.flat();
const agreement = (100 * mean(tokens.map(({ sameTop }) => sameTop))).toFixed(1);
const error = mean(tokens.map((token) => token.error)).toFixed(3);
console.log(
  `${id}, ${tokens.length} tokens: same top token ${agreement}%, entropy off by ${error} bits`,
);
