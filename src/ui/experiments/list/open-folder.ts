import { badInput } from '../../../engine/fault.ts';
import { isItemFileName, ITEMS_FOLDER, MOST_RUN_FILE_BYTES } from '../../../lab/runs/folder.ts';
import { formatBytes } from '../../../store/bytes.ts';
import type { Picked } from '../../../lab/runs/uploads.ts';
import type { RunKind } from '../../runs/kind.ts';

// An id goes into the page's address, and marks the traces that belong to its run.
const UUID = /^[0-9a-f]{8}(?:-[0-9a-f]{4}){3}-[0-9a-f]{12}$/;

/** Stores the run that a folder holds, and resolves with its id. */
export async function openFolder(
  kind: RunKind,
  files: Picked[],
  onProgress: (done: number, total: number) => void,
): Promise<string> {
  const advice = `Choose the folder that "second-thought ${kind.command} --out" wrote.`;
  const { planFile, parsePlan, itemParser } = await kind.loadFolderFormat();
  const plan = planAmong(files, planFile, advice);
  const itemsPath = `${plan.path.slice(0, -planFile.length)}${ITEMS_FOLDER}/`;
  const nameOf = ({ path }: Picked): string => path.slice(itemsPath.length);
  const items = files.filter(
    (each) => each.path.startsWith(itemsPath) && isItemFileName(nameOf(each)),
  );
  const large = [plan, ...items].find(({ file }) => file.size > MOST_RUN_FILE_BYTES);
  if (large) {
    throw badInput(
      `${large.path} is over the limit of ${formatBytes(MOST_RUN_FILE_BYTES)}. ${advice}`,
    );
  }

  const run = parsePlan(await textOf(plan));
  if (!UUID.test(run.id)) throw badInput(`${plan.path} has a damaged id. ${advice}`);
  const parse = itemParser(run);
  await kind.store.importRun(
    run,
    items.map((item, index) => async () => {
      onProgress(index, items.length);
      return parse(nameOf(item), await textOf(item));
    }),
  );
  return run.id;
}

function planAmong(files: Picked[], planFile: string, advice: string): Picked {
  const plans = files.filter(({ path }) => path.endsWith(`/${planFile}`));
  if (plans.length === 1) return plans[0];
  throw badInput(
    plans.length === 0
      ? `This folder has no ${planFile}. ${advice}`
      : `This folder holds ${plans.length} runs. Choose the folder of one of them.`,
  );
}

function textOf({ path, file }: Picked): Promise<string> {
  return file.text().catch((error: unknown) => {
    throw badInput(`${path} has changed or gone since you chose it. Open the folder again.`, error);
  });
}
