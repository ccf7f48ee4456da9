import * as v from 'valibot';
import { identifier, moment } from './chat/schema.ts';
import { ItemSchema, ModelChoiceSchema } from '../lab/runs/folder/experiment-schema.ts';
import { count } from '../lab/runs/folder/trace-schema.ts';
import { PromptSchema, ROW_ENTRIES } from '../lab/tuning/files/schema.ts';
import { SCORER_IDS } from '../lab/tasks/task.ts';
import { CriticPromptSchema } from './judgement-rows.ts';

const text = v.string();

const Instruction = v.object({
  id: text,
  prompt: PromptSchema,
  draft: v.optional(text),
  known: v.optional(v.object({ item: ItemSchema, scorer: v.picklist(SCORER_IDS) })),
});

/** For backups, by table. */
export const TUNING_ROW_SCHEMAS: Record<string, v.GenericSchema> = {
  tuningSets: v.object({
    id: identifier,
    name: text,
    createdAt: moment,
    length: count,
    student: v.nullable(ModelChoiceSchema),
    adapter: v.nullable(ModelChoiceSchema),
    selectedOnly: v.boolean(),
    holdOut: v.boolean(),
  }),
  tuningRows: v.object({ ...ROW_ENTRIES, setId: identifier, position: count }),
  tuningCourses: v.object({
    id: identifier,
    name: text,
    instructions: v.array(Instruction),
    student: ModelChoiceSchema,
    teacher: v.nullable(ModelChoiceSchema),
    maxTokens: count,
    criticPrompt: v.optional(CriticPromptSchema),
  }),
};
