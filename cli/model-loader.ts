import { Option } from 'commander';
import { badInput } from '../src/engine/fault.ts';
import { isServerReference } from '../src/engine/external/openai/reference.ts';
import { nameModel } from '../src/engine/hosts/node/host.ts';
import { loadModel } from '../src/engine/load-model.ts';
import type { LanguageModel, Model, Precision } from '../src/engine/model.ts';
import { modelName } from '../src/lab/runs/labels.ts';
import type { LoadedModels } from '../src/lab/runs/queue.ts';
import type { ModelChoice } from '../src/lab/runs/run.ts';
import { withDiskCache } from './reuse.ts';
import { loadingShown } from './terminal.ts';

interface Held {
  model: LanguageModel;
  release(): Promise<void>;
}

/** The options that say how a model is to run. */
interface Route {
  precision?: Precision | null;
  gpu?: boolean;
}

export function reuseOption(): Option {
  const help = 'keep all that the models write there, and never compute it twice';
  return new Option('--reuse <folder>', help);
}

/** Loads what `--model` or `--critic` names, and shows its progress. */
export function loadNamedModel(reference: string, { precision, gpu }: Route = {}): Promise<Model> {
  // OPENAI_API_KEY is never read, since it would then be sent to whichever host is named.
  const { SECOND_THOUGHT_API_KEY: apiKey, SECOND_THOUGHT_CONCURRENCY: given } = process.env;
  const concurrency = given ? Number(given) : undefined;
  if (given && !(Number.isInteger(concurrency) && concurrency! >= 1)) {
    throw badInput('SECOND_THOUGHT_CONCURRENCY must be a whole number of at least 1.');
  }
  const device = gpu ? 'webgpu' : undefined;
  return loadModel(reference, {
    precision,
    device,
    apiKey,
    concurrency,
    ...loadingShown(reference),
  });
}

/** Turns what `--model` or `--critic` names into a choice, and loads nothing. */
export function modelChooser({ precision, gpu }: Route = {}): (
  model: string,
) => Promise<ModelChoice> {
  return async (model) => ({
    ...(await nameModel(model)),
    device: isServerReference(model) ? 'server' : gpu ? 'webgpu' : 'cpu',
    precision: isServerReference(model) ? null : (precision ?? null),
  });
}

/**
 * Holds one generator at a time. The critic is loaded once, and serves as the generator too where
 * they are the same.
 */
export function modelLoader(
  reuse: string | undefined,
  checkGenerator?: (generator: LanguageModel) => void,
): (choice: ModelChoice, critic: ModelChoice | null) => Promise<LoadedModels> {
  const load = async (choice: ModelChoice): Promise<Held> => {
    const { precision, device } = choice;
    const model = await loadNamedModel(modelName(choice), { precision, gpu: device === 'webgpu' });
    return { model: reuse ? withDiskCache(model, reuse) : model, release: () => model.dispose() };
  };
  let critic: Held | undefined;
  let last: Held | undefined;
  return async (choice, criticChoice) => {
    // The garbage collector cannot see the weights, and so is in no hurry to free them.
    await last?.release();
    last = undefined;
    if (criticChoice) critic ??= await load(criticChoice);
    const isCritic = criticChoice && modelName(criticChoice) === modelName(choice);
    const { model: generator } = isCritic ? critic! : (last = await load(choice));
    checkGenerator?.(generator);
    return { generator, critic: critic?.model ?? generator };
  };
}
