import { Fault } from '../../fault.ts';
import type { ModelInfo, Precision, Token, LoadedModel } from '../../model.ts';
import { knownAnswerOf } from './known-answers.ts';
import { isMlcBuild } from '../../spec.ts';

// Over 64 tokens in any vocabulary. Attention kernels that fail often do so only from 32 on.
const PASSAGE =
  'The keeper of the lighthouse woke before dawn, fed her two goats, and rowed across the bay ' +
  'with a basket of plums for the baker. On the way back she found a green bottle among the ' +
  'weeds, and in it a map of an island that nobody in the village had ever seen. She dried the ' +
  'paper by the stove and waited for her brother to bring his boat home from the north.';

const SHORT_PASS = 24;
const COMPARED_TOKENS = 6;
const COPIED_TOKENS = 8;
/** A smaller model may be a toy, which knows no answers. */
const REAL_SIZE = 1e8;
const TOY_PROMPT_TOKENS = 64;

// Mean differences in entropy (bits) and log-probability (nats). Rounded weights may be multiplied
// by other kernels in a long pass than in a short one.
const TOLERANCE: Record<Precision, number> = {
  f32: 0.02,
  f16: 0.25,
  q8: 0.4,
  q6: 0.4,
  q5: 0.4,
  q4: 0.4,
  q4f16: 0.4,
  unknown: 0.4,
};
// A guess among the passage's own words scores under -4.
const LEAST_COPY_LOGPROB = -2.5;

type Measures = Pick<Token, 'logprob' | 'entropyBits'>;

/** Throws a `bad-logits` Fault if the model computes nonsense. It leaves the cache empty. */
export async function selfTest(model: LoadedModel): Promise<void> {
  const finding = await examine(model).catch((error: unknown) => {
    if (error instanceof Fault && error.code === 'bad-logits') return 'it gave NaN or flat logits';
    throw error;
  });
  if (finding) throw failure(model.info, finding);
  await model.forget();
}

async function examine(model: LoadedModel): Promise<string | null> {
  const { parameters, contextLength } = model.info;
  const isReal = parameters >= REAL_SIZE;
  const question = await model.render([{ role: 'user', content: `${PASSAGE} What happens next?` }]);
  const ids = await model.tokenize(question);
  const room = contextLength - COMPARED_TOKENS;
  const prompt = ids.slice(0, isReal ? room : Math.min(room, TOY_PROMPT_TOKENS));

  if (!(await agreesWithItself(model, prompt))) {
    return 'one prompt gave different results when read whole and in parts';
  }
  if (!isReal) return null;
  await model.forget();
  const known = knownAnswerOf(model.info);
  if (known) {
    const { tokens } = await model.score(known.prompt, known.answer);
    return agree(model.info, tokens, known.expected)
      ? null
      : 'its probabilities are not the known ones';
  }
  return (await copies(model, ids)) ? null : 'it could not repeat a passage that it had just read';
}

/** Reads in short passes and writes token by token, then reads all of that in one long pass. */
async function agreesWithItself(model: LoadedModel, prompt: number[]): Promise<boolean> {
  await model.forget();
  for (let end = SHORT_PASS; end < prompt.length - 1; end += SHORT_PASS) {
    await model.generate({ prompt: prompt.slice(0, end), maxTokens: 1 });
  }
  const [written] = await model.generate({ prompt, maxTokens: COMPARED_TOKENS });
  await model.forget();
  const read = await model.score(
    prompt,
    written.tokens.map(({ id }) => id),
  );
  return agree(model.info, read.tokens, written.tokens);
}

/** Any trained model that has repeated most of a passage knows how it ends. */
async function copies(model: LoadedModel, question: number[]): Promise<boolean> {
  const ids = [...question, ...(await model.tokenize(PASSAGE))];
  if (ids.length > model.info.contextLength) return true;
  const { tokens } = await model.score(ids.slice(0, -COPIED_TOKENS), ids.slice(-COPIED_TOKENS));
  return mean(tokens.map(({ logprob }) => logprob)) >= LEAST_COPY_LOGPROB;
}

function agree({ precision }: ModelInfo, found: Measures[], expected: Measures[]): boolean {
  return (['logprob', 'entropyBits'] as const).every((measure) => {
    const gaps = found.map((token, at) => Math.abs(token[measure] - expected[at][measure]));
    return mean(gaps) <= TOLERANCE[precision];
  });
}

function mean(values: number[]): number {
  return values.reduce((sum, value) => sum + value, 0) / values.length;
}

function failure({ id }: ModelInfo, finding: string): Fault {
  const otherRoute = isMlcBuild(id)
    ? 'Choose a model on Second Thought’s own engine in place of this WebLLM build'
    : 'Run it on the CPU';
  return new Fault(
    'bad-logits',
    `${id} failed its test on this GPU: ${finding}, so its answers could not be trusted. ${otherRoute}.`,
  );
}
