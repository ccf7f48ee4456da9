import { gridOfArms } from '../arms.ts';
import { calibrationsUsed, type Experiment, type ItemResult } from '../experiment.ts';
import { modelName } from '../labels.ts';
import { DEFAULT_SETTINGS } from '../../../reflection/settings.ts';

/** The command that plans the same experiment, for a POSIX shell. */
export function repeatCommand(experiment: Experiment, results: ItemResult[]): string {
  const { source, arms, models, critic } = experiment;
  const ran = results.flatMap((result) => [result.generator, result.critic ?? result.generator]);
  const precisions = [...new Set(ran.map(({ precision }) => precision))];
  const options = {
    ...(source.kind === 'task'
      ? { task: source.task, level: source.level }
      : { file: source.name, scorer: experiment.scorer }),
    limit: experiment.items.length,
    model: models.map(modelName),
    critic: critic && modelName(critic),
    precision: precisions.length === 1 ? precisions : models[0].precision,
    strategy: arms.map(({ strategy }) => strategy),
    ...Object.fromEntries(
      Object.entries(gridOfArms(arms))
        .filter(isWorthSaying)
        .map(([name, values]) => [flagOf(name), values]),
    ),
    calibration: calibrationsUsed(experiment, results).map(() => 'calibration.json'),
    'max-tokens': experiment.maxTokens,
    seed: experiment.seed,
  };
  const words = Object.entries(options).flatMap(([name, given]) => {
    const values = new Set([given].flat().filter((value) => value !== null && value !== undefined));
    return values.size > 0 ? [`--${name}`, quoted([...values].join(','))] : [];
  });
  return ['second-thought run', ...words].join(' ');
}

/** A setting's name as the command line spells it. */
export function flagOf(setting: string): string {
  return setting.replace(/[A-Z]/g, (capital) => `-${capital.toLowerCase()}`);
}

/** The usual gate and unit go without saying. */
function isWorthSaying([name, values]: [string, unknown[]]): boolean {
  if (name !== 'signal' && name !== 'budgetOf') return true;
  return values.some((value) => value !== DEFAULT_SETTINGS[name]);
}

/** For a POSIX shell. */
export function quoted(word: string): string {
  return /^[\w@%+:,./-]+$/.test(word) ? word : `'${word.replaceAll("'", "'\\''")}'`;
}
