<!--
@component The page of a shared link or file. A probe fills in the set-up form, and one problem
opens in the playground.
-->
<script lang="ts">
  import { messageOf } from '../../../engine/fault.ts';
  import { freshSeed } from '../../../engine/random.ts';
  import {
    describeNeeds,
    describeSample,
    describeSetup,
  } from '../../../lab/probes/classroom/report.ts';
  import { decodeShared } from '../../../lab/probes/classroom/setup.ts';
  import { formRepeating } from '../../../lab/probes/form.ts';
  import { modelName } from '../../../lab/runs/labels.ts';
  import { listOf } from '../../../reflection/text/words.ts';
  import BackLink from '../../components/BackLink.svelte';
  import FaultCard from '../../components/FaultCard.svelte';
  import FileButton from '../../components/FileButton.svelte';
  import Note from '../../components/Note.svelte';
  import Page from '../../components/Page.svelte';
  import { specFor } from '../../models/device.svelte.ts';
  import NewRunPage from '../../runs/NewRunPage.svelte';
  import { kind } from '../kind.ts';
  import SetupForm from '../setup/SetupForm.svelte';
  import Card from './Card.svelte';
  import { chosenSetup, openSetupFile } from './shared-link.svelte.ts';
  import SharedProblem from './SharedProblem.svelte';

  /** The payload is empty if the set-up is a file. */
  let { payload }: { payload: string } = $props();

  const source = $derived(payload || chosenSetup());
</script>

{#snippet failure(message: string)}
  <Page title="Shared set-up">
    <BackLink screen="probes" />
    <FaultCard {message}>
      <FileButton label="Open a set-up file" takes="file" onPick={openSetupFile} />
    </FaultCard>
  </Page>
{/snippet}

{#if source}
  {#await decodeShared(source) then shared}
    {#if shared.kind === 'probe'}
      {const { probe, count, sample } = $derived(shared)}
      {const seed = $derived(sample === 'own' ? freshSeed() : probe.seed)}
      <NewRunPage {kind}>
        <Card title="A shared set-up">
          <span>{describeSetup(probe)}</span>
          <Note>
            {describeSample(shared)} It runs {listOf(probe.models.map(modelName))} on this device. Nothing
            is downloaded until you press Run, at the foot of the form. {describeNeeds(probe)}
          </Note>
          <Note>
            Afterwards, “Hand in” saves a file for your teacher. It merges with the others if you
            keep the problems, the chain and prompt, the triggers, the judge and the new tokens as
            they are.
          </Note>
        </Card>
        <SetupForm
          earlier={probe}
          shared={{
            name: JSON.stringify(shared),
            form: { ...formRepeating(probe, specFor), limit: count, seed },
          }}
        />
      </NewRunPage>
    {:else}
      <SharedProblem problem={shared.problem} />
    {/if}
  {:catch error}
    {@render failure(messageOf(error))}
  {/await}
{:else}
  {@render failure('This address holds no set-up. Copy the whole link, or choose the file again.')}
{/if}
