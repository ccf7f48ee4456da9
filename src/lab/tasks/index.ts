import { Fault } from '../../reflection/fault.ts';
import type { Task } from '../task.ts';
import { sqlTask } from './sql.ts';

export const TASKS: readonly Task[] = [sqlTask];

export function findTask(id: string): Task {
  const task = TASKS.find((candidate) => candidate.id === id);
  if (task) return task;
  const known = TASKS.map((candidate) => candidate.id).join(', ');
  throw new Fault('bad-input', `There is no task "${id}". Choose one of: ${known}.`);
}
