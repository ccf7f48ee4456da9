import { textOf, type LanguageModel, type Message, type Sampling, type Token } from './model.ts';
import type { Stage, StageKind } from './trace.ts';

/** What a strategy asks of a model for one stage. */
export interface Step {
  stage: StageKind;
  parent: Stage | null;
  model: LanguageModel;
  messages: Message[];
  /** The fixed wording among `messages`. */
  template: string;
  maxTokens?: number;
  sampling?: Sampling;
  stopOnLoop?: boolean;
  stop?: string[];
  /** A stop string that stays in the text. */
  until?: string;
  /** Lets a model with a thinking mode use it. */
  thinking?: boolean;
  /** Text that the reply goes on from, but that is no part of this stage: earlier thinking, say. */
  after?: string;
  /** Tokens that the reply starts with, and text that code puts after them. */
  lead?: Token[];
  insert?: string;
  /** The reply ends with `lead` and `insert`; the model adds nothing. */
  isWhole?: boolean;
}

interface Filling {
  signal?: AbortSignal;
  background?: boolean;
  onGrown: () => void;
}

/** Has the model take `step`, and writes what it gave into `stage`, token by token. */
export async function fillStage(
  stage: Stage,
  step: Step,
  { signal, background, onGrown }: Filling,
): Promise<void> {
  const { model, messages, insert, stopOnLoop, thinking, until, after = '' } = step;
  const rendered = (await model.render(messages, { thinking })) + after;
  const renderedIds = await model.tokenize(rendered);
  const promptIds = (): number[] => [...renderedIds, ...stage.lead.map(({ id }) => id)];
  if (insert) {
    const inserted = await model.score(promptIds(), insert, signal);
    stage.lead.push(...inserted.tokens);
    stage.promptTokens += inserted.promptTokens + inserted.tokens.length;
    stage.computeMs += inserted.computeMs;
  }
  stage.input = rendered + textOf(stage.lead);
  // The person picked the end of the turn, the one alternative that has no text.
  if (step.isWhole || (!insert && stage.lead.at(-1)?.text === '')) {
    stage.endReason = signal?.aborted ? 'stopped' : 'end';
    return;
  }
  const prompt = promptIds();
  const onToken = (token: Token): void => {
    stage.tokens.push(token);
    stage.text += token.text;
    onGrown();
  };
  const [result] = await model.generate(
    {
      prompt,
      maxTokens: stage.maxTokens!,
      sampling: stage.sampling!,
      seed: stage.seed!,
      stop: [...(model.info.chatStops ?? []), ...(step.stop ?? []), ...(until ? [until] : [])],
      stopOnLoop,
      background,
    },
    onToken,
    signal,
  );
  stage.text = result.text;
  stage.tokens = result.tokens;
  stage.promptTokens = Math.min(prompt.length, stage.promptTokens + result.promptTokens);
  stage.cachedTokens = Math.max(0, result.cachedTokens + result.promptTokens - stage.promptTokens);
  stage.computeMs += result.computeMs;
  if (until && result.finishReason === 'stop-string' && result.text.trim()) {
    const kept = await model.score(stage.input + stage.text, until, signal);
    stage.tokens = [...stage.tokens, ...kept.tokens];
    stage.text += textOf(kept.tokens);
    stage.computeMs += kept.computeMs;
  }
  stage.endReason = result.finishReason;
}
