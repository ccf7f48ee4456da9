import { Fault } from '../fault.ts';
import type { LoadedModel, ModelInfo, Precision, Token } from '../model.ts';
import { isMlcBuild } from '../spec.ts';

interface KnownAnswer {
  prompt: number[];
  answer: number[];
  expected: Pick<Token, 'logprob' | 'entropyBits'>[];
}

// From float32 PyTorch, answering "Write one sentence about the sea." greedily. The prompt takes in
// the start of that answer, to make it 64 tokens long.
const QUESTION = [
  1, 9690, 198, 2683, 359, 253, 5356, 5646, 11173, 3365, 3511, 308, 34519, 28, 7018, 411, 407,
  19712, 8182, 2, 198, 1, 4093, 198, 19161, 582, 6330, 563, 260, 3426, 30, 2, 198, 1, 520, 9531,
  198,
];

const REFERENCES = [
  // SmolLM2-135M-Instruct
  {
    weightsChecksum: '8a72bd3677cd76c9',
    start: [
      504, 3426, 28, 253, 4749, 284, 11965, 7815, 28, 314, 253, 1379, 837, 260, 6177, 826, 4174,
      284, 10074, 18836, 28, 284, 260, 5065, 506, 1149, 288,
    ],
    answer: [3040, 653, 2397, 314, 27289, 515, 30, 2],
    logprobs: [-0.7067, -0.75386, -1.28712, -0.64279, -0.99676, -0.00182, -0.06003, -0.12127],
    bits: [4.27307, 2.36008, 4.31836, 3.25791, 4.15405, 0.01939, 0.43295, 0.99082],
  },
  // SmolLM2-360M-Instruct
  {
    weightsChecksum: '57c8b4f803c46ca3',
    start: [
      504, 3426, 314, 253, 4749, 28, 11965, 28, 284, 2042, 29, 16845, 1248, 282, 913, 338, 7725,
      563, 216, 39, 33, 21, 282, 260, 2591, 506, 2376,
    ],
    answer: [28, 351, 624, 16862, 8064, 429, 260, 16127],
    logprobs: [-0.78233, -2.17923, -1.60744, -1.33879, -2.15972, -0.0623, -1.14698, -1.27275],
    bits: [1.57852, 5.91515, 4.5176, 4.86848, 6.0752, 0.37778, 4.37444, 4.94821],
  },
];

/**
 * Goes by the weights, since a name such as `main` may move to others. Null for rounded weights,
 * which can move entropy as far as a fault does.
 */
export function knownAnswerOf({ weightsChecksum, precision }: ModelInfo): KnownAnswer | null {
  const found = REFERENCES.find((known) => known.weightsChecksum === weightsChecksum);
  if (!found || precision !== 'f32') return null;
  const { start, answer, logprobs, bits } = found;
  const expected = logprobs.map((logprob, at) => ({ logprob, entropyBits: bits[at] }));
  return { prompt: [...QUESTION, ...start], answer, expected };
}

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
const MIN_COPY_LOGPROB = -2.5;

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
  return mean(tokens.map(({ logprob }) => logprob)) >= MIN_COPY_LOGPROB;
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
