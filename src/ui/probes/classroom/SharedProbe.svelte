<!-- @component The set-up form, filled in as a teacher set it. -->
<script lang="ts">
  import type { Assignment } from '../../../lab/probes/classroom/setup.ts';
  import { modelName } from '../../../lab/runs/labels.ts';
  import { freshSeed } from '../../../engine/random.ts';
  import Note from '../../components/Note.svelte';
  import NewRunPage from '../../runs/NewRunPage.svelte';
  import { specFor } from '../../models/device.svelte.ts';
  import { kind } from '../kind.ts';
  import { formRepeating } from '../../../lab/probes/form.ts';
  import SetupForm from '../setup/SetupForm.svelte';
  import Card from './Card.svelte';
  import {
    describeNeeds,
    describeSample,
    describeSetup,
    listed,
  } from '../../../lab/probes/classroom/report.ts';

  let { assignment }: { assignment: Assignment } = $props();

  const { probe, count, sample } = $derived(assignment);
  const seed = $derived(sample === 'own' ? freshSeed() : probe.seed);
</script>

<NewRunPage {kind}>
  <Card title="A shared set-up">
    <span>{describeSetup(probe)}</span>
    <Note>
      {describeSample(assignment)} It runs {listed(probe.models.map(modelName))} on this device. Nothing
      is downloaded until you press Run, at the foot of the form. {describeNeeds(probe)}
    </Note>
    <Note>
      Afterwards, “Hand in” saves a file for your teacher. It merges with the others if you keep the
      problems, the chain and prompt, the triggers, the judge and the new tokens as they are.
    </Note>
  </Card>
  <SetupForm
    earlier={probe}
    shared={{
      name: JSON.stringify(assignment),
      form: { ...formRepeating(probe, specFor), limit: count, seed },
    }}
  />
</NewRunPage>
