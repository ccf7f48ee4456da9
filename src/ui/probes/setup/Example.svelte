<!-- @component One problem as a model will read it, with its mistake and a trigger marked. -->
<script lang="ts">
  import type { Form } from '../../../lab/probes/form.ts';
  import type { Problem } from '../../../lab/probes/problem.ts';
  import type { Protocol } from '../../../lab/probes/protocols.ts';
  import { scorerOf } from '../../../lab/probes/scoring.ts';
  import { triggerText } from '../../../lab/probes/triggers.ts';
  import { clipped } from '../../../lab/runs/labels.ts';
  import Note from '../../components/Note.svelte';

  let { problem, protocol, form }: { problem: Problem; protocol: Protocol; form: Form } = $props();

  const MAX_PART_LENGTH = 900;

  const { scoring } = $derived(scorerOf({ protocol: protocol.id, marking: form.marking }));
  const wrong = $derived(form.reflection === 'self' ? undefined : problem.wrongChains.at(0));
  const parts = $derived.by(() => {
    const text = wrong?.text ?? '[the model’s own wrong attempt]';
    const { start, end } = wrong?.mistake ?? { start: 0, end: 0 };
    const triggers = form.triggers.map((trigger) => triggerText(trigger, protocol));
    const all = [
      ['muted', protocol.ask(problem)],
      ['muted', protocol.opening],
      ['chain', text.slice(0, start)],
      ['mistake', text.slice(start, end)],
      ['chain', text.slice(end)],
      ['trigger', triggers.find(Boolean) ?? ''],
    ];
    return all.map(([role, part]) => [role, clipped(part, MAX_PART_LENGTH)]);
  });
</script>

<figure class="vstack inset" aria-label="Example">
  <figcaption class="eyebrow">An example, as the model will read it</figcaption>
  <p class="text-md break-words" dir="auto">
    {#each parts as [role, text], at (at)}<span class={role}>{text}</span>{/each}
  </p>
  <Note>
    {#if wrong?.mistake}The mistake is marked ({wrong.mistake.kind ?? 'of no stated kind'}).{/if}
    {#if wrong?.answer}The chain leads to {clipped(wrong.answer)}.{/if}
    The right answer is {clipped(problem.target.join(' or '))}. Scored by {scoring}.
  </Note>
</figure>

<style>
  p span {
    white-space: pre-wrap;
  }

  .mistake:not(:empty) {
    padding-inline: 0.15rem;
    border: 1px solid var(--danger);
    border-radius: 4px;
  }

  .trigger {
    color: var(--revision);
    font-weight: 600;
  }
</style>
