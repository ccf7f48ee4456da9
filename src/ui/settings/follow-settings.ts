import type { Preferences } from '../../store/settings/preferences.ts';
import { critic, generator } from '../models/slots.svelte.ts';
import { preferences } from '../preferences.svelte.ts';

/** Acts on the settings that take more than a redraw, after another tab has changed them. */
export function followSettings(before: Preferences): void {
  for (const slot of [generator, critic]) slot.follow(before[slot.role]);
  if (preferences.current.useGpu !== before.useGpu) {
    void import('../models/choosing.svelte.ts').then(({ moveToAllowedDevice }) =>
      moveToAllowedDevice(),
    );
  }
  startJudgeIfWanted();
}

export function startJudgeIfWanted(): void {
  if (preferences.current.judgeWhenIdle) void import('../insights/judge/idle-judge.svelte.ts');
}
