import * as v from 'valibot';
import { count, ModelInfoSchema } from '../lab/runs/folder/trace-schema.ts';
import { OBSTACLES, SIDES, type Judgement } from '../lab/insights/judging/judgement.ts';
import { MOST_PROMPT_CHARACTERS, type CriticPrompt } from '../reflection/critic-prompt.ts';

const side = v.picklist(SIDES);

export const JudgementSchema: v.GenericSchema<unknown, Judgement> = v.object({
  traceId: v.string(),
  draftId: v.string(),
  revisionId: v.string(),
  judge: ModelInfoSchema,
  templateChecksum: v.string(),
  judgedAt: count,
  readings: v.array(
    v.object({
      first: side,
      winner: side,
      revisionChance: v.pipe(v.number(), v.minValue(0), v.maxValue(1)),
      reason: v.string(),
    }),
  ),
  obstacle: v.nullable(v.picklist(OBSTACLES)),
});

const words = v.pipe(v.string(), v.maxLength(MOST_PROMPT_CHARACTERS));

export const CriticPromptSchema: v.GenericSchema<unknown, CriticPrompt> = v.partial(
  v.object({
    critique: words,
    revise: words,
    verdict: words,
    criteria: v.record(v.string(), words),
  }),
);
