// Measures what the shelf gains, what looking up only on doubt saves, and what "I don't know" costs.
// Usage: npm run bench:shelf -- CALLS_FOLDER MODEL fit|test [shelf[:ITEMS] | mix[:ITEMS] | nq]...
import { sum } from 'simple-statistics';
import { loadEmbedder } from '../../src/engine/hosts/node/embedder.ts';
import { once } from '../../src/lab/runs/model-wrappers.ts';
import { declines } from '../../src/reflection/retrieval/support.ts';
import { answerOf } from '../../src/reflection/trace.ts';
import { share } from '../sources-report.ts';
import { openModel, type Marked } from './replies.ts';
import { shelfQuestions } from './shelf-items.ts';
import { SUITES, type Part, type Question } from './suites.ts';

// Model-written.
const OPEN_REQUESTS = [
  'Write a two-line birthday wish for my aunt.',
  'Hello! How are you today?',
  'Suggest three names for a grey kitten.',
  'Write a haiku about Warsaw in winter.',
  'Rewrite this more politely: send me the file now.',
  'Give me a slogan for a bakery in Kenya.',
];

const [folder, id, part, ...chosen] = process.argv.slice(2) as [string, string, Part, ...string[]];
const { model, run } = await openModel(id, 'q4', folder);
const embedder = await loadEmbedder();
// Each question has a shelf of its own, of nearly the same passages.
const vectors = new Map<string, Promise<Float32Array>>();
const embedOne = async (text: string): Promise<Float32Array> => (await embedder.embed([text]))[0];
const all = await shelfQuestions(part, {
  embed: (texts) => Promise.all(texts.map((text) => once(vectors, text, () => embedOne(text)))),
});

const isSilent = ({ trace }: Marked): boolean =>
  trace.outcome!.kind === 'withheld' ||
  (trace.confidence!.level === null && declines(answerOf(trace)));
const isWrong = (reply: Marked): boolean => !reply.isRight && !isSilent(reply);
const isMarked = ({ trace }: Marked): boolean =>
  ['unsure', 'guess'].includes(trace.confidence!.level!);
const withoutShelf = (questions: Question[]): Question[] =>
  questions.map(({ shelf, ...rest }) => rest);
/** Tokens read and written, without those that the engine had cached. Reading is most of a look-up's time. */
const tokensOf = (replies: Marked[]): number =>
  sum(
    replies.flatMap(({ trace }) =>
      trace.stages.map((each) => each.promptTokens + each.tokens.length),
    ),
  );
/** The engine's time is kept with each call, so a run from stored calls gives the same figure. */
const secondsOf = (replies: Marked[]): number =>
  sum(replies.flatMap(({ trace }) => trace.stages.map((each) => each.computeMs))) / 1000;

/** All that a look-up has the model read and write. Its prompts are counted whole, as in a fresh engine. */
function lookUpTokensOf({ trace: { stages } }: Marked): number {
  const searches = stages.filter(({ stage }) => stage === 'search').map(({ id }) => id);
  const own = stages.filter(
    ({ stage, parentId }) =>
      stage === 'entail' || (stage !== 'search' && searches.includes(parentId!)),
  );
  return sum(
    own.map(
      ({ promptTokens, cachedTokens, tokens }) => promptTokens + cachedTokens + tokens.length,
    ),
  );
}

async function measureShelf(count: number): Promise<void> {
  const questions = all.slice(0, count);
  const arms = {
    Plain: await run(withoutShelf(questions), { strategy: 'none' }),
    'Auto, no shelf': await run(withoutShelf(questions), {}),
    'Auto, whole text': await run(questions, {}),
    'Auto, by title': await run(
      questions.map((each) => ({ ...each, shelf: each.large })),
      {},
    ),
  };
  const isReached = (at: number): boolean =>
    arms['Auto, by title'][at].trace.stages.some(
      ({ stage, text }) => stage === 'search' && text.includes(`“${questions[at].article}”`),
    );
  for (const [arm, replies] of Object.entries(arms)) {
    const [answered, others] = [true, false].map((is) =>
      replies.filter((_, at) => questions[at].isAnswered === is),
    );
    const cited = replies.filter(({ trace }) => trace.confidence!.evidence === 'supported');
    console.log(arm, {
      'right, of answered': share(answered, ({ isRight }) => isRight),
      'right, of answered whose article was found': share(
        replies.filter((_, at) => questions[at].isAnswered && isReached(at)),
        ({ isRight }) => isRight,
      ),
      'not known, of the others': share(others, isSilent),
      'right, of the others': share(others, ({ isRight }) => isRight),
      'wrong, of all': share(replies, isWrong),
      'wrong and not marked, of all': share(replies, (reply) => isWrong(reply) && !isMarked(reply)),
      'right, of the cited': share(cited, ({ isRight }) => isRight),
      'right drafts lost': replies.filter(({ isRight }, at) => !isRight && arms.Plain[at].isRight)
        .length,
      'tokens each': Math.round(tokensOf(replies) / replies.length),
      'seconds each': (secondsOf(replies) / replies.length).toFixed(1),
    });
  }
}

/** As many easy questions as hard ones, and some open requests. */
async function measureMix(count: number): Promise<void> {
  const open = OPEN_REQUESTS.map((content, at): Question => ({
    id: String(at),
    messages: [{ role: 'user', content }],
    maxTokens: 128,
    isRight: async () => true,
  }));
  const others = [...(await SUITES.facts(part)).slice(0, count), ...open];
  const mix = [...all.slice(0, count), ...others.map((each) => ({ ...each, shelf: all[0].shelf }))];
  const always = mix.map((each) => ({
    ...each,
    shelf: { ...each.shelf!, covers: async () => true },
  }));
  const arms = { 'No shelf': withoutShelf(mix), 'On doubt': mix, Always: always };
  for (const [arm, questions] of Object.entries(arms)) {
    const replies = await run(questions, {});
    console.log(arm, {
      right: share(replies, ({ isRight }) => isRight),
      'looked up': share(replies, ({ trace }) =>
        trace.stages.some(({ stage }) => stage === 'search'),
      ),
      'tokens of look-ups': sum(replies.map(lookUpTokensOf)),
    });
  }
}

async function measureNotKnowing(): Promise<void> {
  for (const name of ['nq', 'facts'] as const) {
    const questions = await SUITES[name](part);
    const [plain, auto] = [await run(questions, { strategy: 'none' }), await run(questions, {})];
    const after = (test: (reply: Marked) => boolean): Marked[] =>
      auto.filter((_, at) => test(plain[at]));
    console.log(name, {
      'wrong answers still asserted': share(after(isWrong), isWrong),
      'right answers still given': share(
        after(({ isRight }) => isRight),
        ({ isRight }) => isRight,
      ),
    });
  }
}

for (const choice of chosen) {
  const [name, count = Infinity] = choice.split(':');
  await { shelf: measureShelf, mix: measureMix, nq: measureNotKnowing }[name]!(Number(count));
}
await model.dispose();
