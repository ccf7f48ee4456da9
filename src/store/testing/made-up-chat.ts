import { stageOf, traceOf } from '../../reflection/testing/made-up.ts';

export function question(id: string, parentId: string | null, text = 'Why?') {
  return { id, parentId, role: 'user', text, chosenId: null, trace: null, ratings: [] };
}

export function reply(id: string, parentId: string, trace = traceOf([stageOf('draft', ['So.'])])) {
  const stages = trace.stages.map((stage) => ({ ...stage, promptId: parentId }));
  const own = { ...trace, id, promptId: parentId, stages };
  return { ...question(id, parentId, stages[0].text), role: 'assistant', trace: own };
}

export function chatOf(messages, fields = {}) {
  const createdAt = new Date(2026, 0, 2, 12).getTime();
  const head = { id: 'chat', title: 'A chat', createdAt, updatedAt: createdAt, throughId: null };
  return { ...head, messages, ...fields };
}
