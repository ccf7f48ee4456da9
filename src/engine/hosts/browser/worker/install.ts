import { MANIFEST_FILE } from '../../../files/folder.ts';
import { install, type Installation } from '../../../files/install.ts';
import { baseUnknown } from '../../../files/plan.ts';
import { hubRepository } from '../../../files/repository.ts';
import {
  isFolderId,
  splitBase,
  splitTag,
  type ModelName,
  type ProgressListener,
} from '../../../spec.ts';
import { folderNameOf, installedBase } from '../installed.ts';
import type { BrowserInstall } from '../stored-models.ts';
import { addedRepository } from './added-folder.ts';
import { OpfsFolder } from './opfs-folder.ts';

export function installInBrowser(
  request: BrowserInstall,
  onProgress: ProgressListener,
  isBase = false,
): Promise<Installation> {
  const { spec, hubUrl, shaderF16 } = request;
  const [revision, givenBase] = splitBase(spec.revision);
  const [id, tag] = splitTag(spec.id);
  return OpfsFolder.exclusively(folderNameOf(spec), async () => {
    const added = isFolderId(id) ? await addedRepository(spec) : null;
    const target = await OpfsFolder.open(folderNameOf(spec));
    const installation = await install({
      ...spec,
      shaderF16,
      tag,
      noExport: isBase,
      repository: added ?? hubRepository({ id, revision, hubUrl }, target, { onProgress }),
      target,
      installBase: isBase
        ? undefined
        : async (named) => {
            const name = givenBase ? nameOf(givenBase) : named.onHub;
            if (!name || name.id === spec.id) {
              const advice = `Give its base after a plus sign: ${spec.id}+OWNER/NAME.`;
              throw baseUnknown(spec.id, named, advice);
            }
            const wanted = { ...spec, ...name };
            const base = (await installedBase(wanted)) ?? wanted;
            return {
              ...(await installInBrowser({ ...request, spec: base }, onProgress, true)),
              name,
            };
          },
      onProgress,
    });
    // Drops what an earlier commit or an abandoned route left.
    await target.keepOnly([MANIFEST_FILE, ...Object.keys(installation.manifest.files)]);
    return installation;
  });
}

function nameOf(text: string): ModelName {
  const [id, revision = 'main'] = text.split(/@(.*)/);
  return { id, revision };
}
