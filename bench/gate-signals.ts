// How well the gate, and rival signals, tell wrong drafts from right ones, on the same drafts.
// Usage: npm run bench:gate -- FILE CALLS_FOLDER [LIMIT CRITIC]
import { mean, sum } from 'simple-statistics';
import { loadQuestions } from '../cli/questions.ts';
import { withDiskCache } from '../cli/reuse.ts';
import { loadModel } from '../src/engine/load-model.ts';
import type { Token } from '../src/engine/model.ts';
import { estimateAuroc } from '../src/lab/experiments/calibration/curves.ts';
import { findScorer } from '../src/lab/tasks/scorers/index.ts';
import { createAssistant } from '../src/reflection/assistant.ts';
import { doubtByToken } from '../src/reflection/gate/gate.ts';
import { rolesOf } from '../src/reflection/gate/roles.ts';
import { createSqlSandbox } from '../src/reflection/tools/sql-sandbox.ts';

const MODEL = 'HuggingFaceTB/SmolLM2-360M-Instruct';
const [file, calls, limit = Infinity, criticId] = process.argv.slice(2);

const { set, scorer: scorerId } = await loadQuestions(file, {});
const scorer = findScorer(scorerId);
const sql = createSqlSandbox();
const generator = withDiskCache(await loadModel(MODEL), calls);
const critic = criticId ? withDiskCache(await loadModel(criticId), calls) : null;

function surprises(tokens: Token[], question: string): Record<string, number> {
  const roles = rolesOf(tokens, question);
  const carrying = tokens.filter((_, at) => roles[at] !== 'wording');
  return {
    "critic's perplexity": -mean(tokens.map(({ logprob }) => logprob)),
    "critic's surprise at numbers, operators and names": -sum(
      carrying.map(({ logprob }) => logprob),
    ),
  };
}

const drafts = await Promise.all(
  set.items.slice(0, Number(limit)).map(async (item) => {
    const messages = scorer.prompt(item, []);
    const question = messages.at(-1)!.content;
    const settings = { maxTokens: scorer.maxTokens };
    const trace = await createAssistant({ model: generator }).reply(messages, {
      strategy: 'none',
      ...settings,
    }).trace;
    const [{ text, tokens }] = trace.stages;
    const read = await critic?.score(await critic.render(messages), text);
    const signals: Record<string, number> = {
      gate: trace.gate!.score,
      'entropy summed over numbers, operators and names': sum(doubtByToken(tokens, question)),
      'mean entropy': mean(tokens.map(({ entropyBits }) => entropyBits)),
      length: tokens.length,
      ...(read && surprises(read.tokens, question)),
    };
    const { correct } = await scorer.score(text, item, { databases: [], sql });
    return { signals, wrong: !correct };
  }),
);
sql.close();

console.log(`${drafts.length} drafts, ${drafts.filter(({ wrong }) => wrong).length} of them wrong`);
for (const name of Object.keys(drafts[0].signals)) {
  const marked = drafts.map(({ signals, wrong }) => ({ score: signals[name], wrong }));
  const { value, interval } = estimateAuroc(marked, 0)!;
  const [auroc, low, high] = [value, interval.low, interval.high].map((share) => share.toFixed(3));
  console.log(`${name}: AUROC ${auroc} (${low} to ${high})`);
}
