import { Fault } from '../../../../engine/fault.ts';
import type { GenerateRequest, Token } from '../../../../engine/model.ts';
import { versionsOf } from '../../../../reflection/trace.ts';
import type { Trial } from '../interleave.ts';
import { repeatedShare } from '../repetition.ts';
import type { Row, TimedModel } from '../row.ts';
import { idsOf, recordReply, timed } from '../timing.ts';

// SmolLM2-135M's revision of this mostly repeats its draft. A word-for-word copy would flatter us.
const QUESTION = 'Describe how to make a cup of tea.';
const MAX_TOKENS = 128;

export const revise: Row = {
  name: 'revise',
  unit: 'ms',
  async prepare(model) {
    const { request, draft, revision } = await recordRevision(model);
    const write = (guess: GenerateRequest['guess']): Promise<Trial> =>
      timed(async () => idsOf(await model.generate({ ...request, guess })));
    const ids = (tokens: Token[]): number[] => tokens.map(({ id }) => id);
    const percent = Math.round(100 * repeatedShare(ids(revision), ids(draft)));
    return {
      matches: [{ ours: () => write(request.guess), baseline: () => write(false) }],
      // Recording the reply did the same work, and left its prompt in the cache.
      warmUp: async () => {},
      mustAgree: true,
      describe: () =>
        `a revision of ${revision.length} tokens, ${percent}% of which repeat its draft of ${draft.length}`,
    };
  },
};

async function recordRevision(
  model: TimedModel,
): Promise<{ request: GenerateRequest; draft: Token[]; revision: Token[] }> {
  // A critic that finds nothing wrong asks for no revision, but Rounds always does.
  for (const strategy of ['critique', 'rounds']) {
    const { trace, requests } = await recordReply(model, {
      strategy,
      messages: [{ role: 'user', content: QUESTION }],
      maxTokens: MAX_TOKENS,
    });
    if (!requests.revise) continue;
    const [draft, revision] = versionsOf(trace);
    return { request: requests.revise, draft: draft.tokens, revision: revision.tokens };
  }
  throw new Fault('unsupported-model', 'The model wrote no revision. Choose another.');
}
