<script lang="ts" module>
  import { nameOf } from '../../../reflection/stages.ts';
  import type { Stage, StageKind, Trace } from '../../../reflection/trace.ts';

  const HUES: Partial<Record<StageKind, string>> = {
    draft: 'draft',
    plant: 'draft',
    gate: 'doubt',
    critique: 'critique',
    judge: 'critique',
    sample: 'critique',
    rate: 'critique',
    program: 'critique',
    revise: 'revision',
    step: 'revision',
    continue: 'revision',
  };

  export function hueOf({ stage }: Stage): string {
    return `var(--${HUES[stage] ?? 'ink-soft'})`;
  }
</script>

<script lang="ts">
  let { stage, trace }: { stage: Stage; trace: Trace } = $props();
</script>

<span style:color={hueOf(stage)} class={{ running: !stage.endReason }}>{nameOf(stage, trace)}</span>

<style>
  span {
    flex: none;
    font-size: 0.8125rem;
    font-weight: 600;

    &::before {
      content: '';
      display: inline-block;
      width: 0.5rem;
      height: 0.5rem;
      margin-right: 0.45rem;
      border-radius: 50%;
      background: currentColor;
    }
  }

  .running::before {
    /* A smooth pulse would redraw every frame, on cores that the model needs. */
    animation: pulse 0.8s steps(4) infinite alternate;
  }

  @keyframes pulse {
    to {
      opacity: 0.25;
    }
  }
</style>
