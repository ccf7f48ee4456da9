import type { ModelInfo, Token } from '../../model.ts';

export interface KnownAnswer {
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
