import {
  EXPERIMENT_FILE,
  isItemFileName,
  itemParser,
  ITEMS_FOLDER,
  MOST_RUN_FILE_BYTES,
  parseExperiment,
} from '../../../formats/run-folder/run-folder.ts';
import { badInput } from '../../../reflection/fault.ts';
import { importExperiment } from '../../../store/experiments.ts';
import { formatBytes } from '../../format.ts';
import type { Picked } from '../picked.ts';

const ADVICE = 'Choose the folder that "second-thought run --out" wrote.';
// An id goes into the page's address, and marks the traces that belong to its experiment.
const UUID = /^[0-9a-f]{8}(?:-[0-9a-f]{4}){3}-[0-9a-f]{12}$/;

/** Stores the run that a folder holds, and resolves with its id. */
export async function openFolder(
  files: Picked[],
  onProgress: (done: number, total: number) => void,
): Promise<string> {
  const plan = planAmong(files);
  const itemsPath = `${plan.path.slice(0, -EXPERIMENT_FILE.length)}${ITEMS_FOLDER}/`;
  const nameOf = ({ path }: Picked): string => path.slice(itemsPath.length);
  const items = files.filter(
    (each) => each.path.startsWith(itemsPath) && isItemFileName(nameOf(each)),
  );
  const large = [plan, ...items].find(({ file }) => file.size > MOST_RUN_FILE_BYTES);
  if (large) {
    throw badInput(
      `${large.path} is over the limit of ${formatBytes(MOST_RUN_FILE_BYTES)}. ${ADVICE}`,
    );
  }

  const experiment = parseExperiment(await textOf(plan));
  if (!UUID.test(experiment.id)) throw badInput(`${plan.path} has a damaged id. ${ADVICE}`);
  const parse = itemParser(experiment);
  await importExperiment(
    experiment,
    items.map((item, index) => async () => {
      onProgress(index, items.length);
      return parse(nameOf(item), await textOf(item));
    }),
  );
  return experiment.id;
}

function planAmong(files: Picked[]): Picked {
  const plans = files.filter(({ path }) => path.endsWith(`/${EXPERIMENT_FILE}`));
  if (plans.length === 1) return plans[0];
  throw badInput(
    plans.length === 0
      ? `This folder has no ${EXPERIMENT_FILE}. ${ADVICE}`
      : `This folder holds ${plans.length} runs. Choose the folder of one of them.`,
  );
}

function textOf({ path, file }: Picked): Promise<string> {
  return file.text().catch((error: unknown) => {
    throw badInput(`${path} has changed or gone since you chose it. Open the folder again.`, error);
  });
}
