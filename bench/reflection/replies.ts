// Runs one arm over a suite. Every call is kept on disk, so arms share their drafts and their thinking.
import { appendFileSync } from 'node:fs';
import { join } from 'node:path';
import { withDiskCache } from '../../cli/reuse.ts';
import { loadModel } from '../../src/engine/load-model.ts';
import type { LanguageModel, Model, Precision } from '../../src/engine/model.ts';
import { deriveSeed } from '../../src/engine/random.ts';
import { withFixedDates } from '../../src/lab/runs/model-wrappers.ts';
import type { AppOptions, ReplyOptions } from '../../src/reflection/assistant-options.ts';
import { createAssistant } from '../../src/reflection/assistant.ts';
import type { Calibration } from '../../src/reflection/gate/calibration.ts';
import { thinkAgain } from '../../src/reflection/strategies/remedies/think.ts';
import type { CustomStrategy } from '../../src/reflection/strategy.ts';
import { answerOf, type Trace } from '../../src/reflection/trace.ts';
import type { Question } from './suites.ts';

export interface Marked {
  question: Question;
  trace: Trace;
  isRight: boolean;
}

export type Run = (
  questions: Question[],
  arm: ReplyOptions,
  calibration?: Calibration,
) => Promise<Marked[]>;

/** Lower than chat's limit, to keep a run on two cores within hours. */
const THINK_TOKENS = 1536;
/** More thoughts at once would push each other out of the KV cache between their segments. */
const LANES = 5;

/** Thinks to the end on every item. It draws the same thought as Auto, which may leave it early. */
export const alwaysThinking: CustomStrategy = {
  id: 'always-thinking',
  async reflect(session, draft) {
    session.trace.think = { mode: 'auto', maxTokens: THINK_TOKENS };
    const { reason } = await thinkAgain(session, { version: draft, parent: draft }, Infinity);
    session.accept(session.trace.stages.at(-1)!);
    return { kind: 'revised', reason };
  },
};

/** Each reply is also added to `replies.jsonl` in the folder, for someone to read. */
export async function openModel(
  id: string,
  precision: Precision,
  folder: string,
  wrap = (model: LanguageModel): LanguageModel => model,
): Promise<{ model: Model; run: Run }> {
  const model = await loadModel(id, { precision });
  const { generator } = withFixedDates({ generator: withDiskCache(wrap(model), folder) });

  const run: Run = async (questions, arm, calibration) => {
    const marked: Marked[] = [];
    const waiting = questions.entries();
    const work = async (): Promise<void> => {
      for (const [at, question] of waiting) {
        const assistant = createAssistant({ model: generator, calibration, shelf: question.shelf });
        const { trace } = await assistant.reply(question.messages, {
          ...arm,
          maxTokens: question.maxTokens,
          thinkTokens: THINK_TOKENS,
          seed: deriveSeed(0, question.id),
          // As in an experiment: the date is fixed, and no draft is stopped early.
          app: { evaluation: {} as AppOptions['evaluation'] },
        });
        if (trace.fault) throw new Error(trace.fault.message);
        const isRight = await question.isRight(answerOf(trace));
        marked[at] = { question, trace, isRight };
        const { strategy, topic, gate, confidence, outcome } = trace;
        const stages = trace.stages.map(({ stage, text }) => ({ stage, text }));
        const line = {
          asked: question.messages.at(-1)!.content,
          strategy,
          isRight,
          topic,
          gate,
          confidence,
          outcome,
          stages,
        };
        appendFileSync(join(folder, 'replies.jsonl'), `${JSON.stringify(line)}\n`);
      }
    };
    await Promise.all(
      Array.from({ length: arm.strategy === 'none' ? model.info.batchSize : LANES }, work),
    );
    return marked;
  };
  return { model, run };
}
