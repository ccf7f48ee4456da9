<script lang="ts">
  import type { Stage, Trace } from '../../../reflection/trace.ts';
  import { hueOf, nameOf } from '../../../reflection/stages.ts';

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
    animation: pulse 0.8s ease-in-out infinite alternate;
  }

  @keyframes pulse {
    to {
      opacity: 0.25;
    }
  }
</style>
