import { folderNameOf } from '../../src/models/installed.ts';
import { MANIFEST_FILE } from '../../src/engine/files/folder.ts';
import type { BrowserInstall } from '../../src/models/library-protocol.ts';
import {
  isFolderId,
  splitBase,
  type ProgressListener,
  type ModelName,
} from '../../src/engine/spec.ts';
import { convertedRepository, install } from '../../src/engine/files/install.ts';
import type { Manifest } from '../../src/engine/files/manifest.ts';
import { baseUnknown } from '../../src/engine/files/plan.ts';
import { hubRepository, type Repository } from '../../src/engine/files/repository.ts';
import { addedRepository } from './added-folder.ts';
import { PrivateFolder } from './private-folder.ts';

export function installInBrowser(
  { spec, hubUrl, shaderF16 }: BrowserInstall,
  onProgress: ProgressListener,
): Promise<{ manifest: Manifest; folder: PrivateFolder }> {
  return PrivateFolder.exclusively(folderNameOf(spec), async () => {
    const added = isFolderId(spec.id) ? await addedRepository(spec) : null;
    const target = await PrivateFolder.open(folderNameOf(spec));
    const [revision, givenBase] = splitBase(spec.revision);
    const { manifest, folder } = await install({
      ...spec,
      shaderF16,
      repository: added ?? hubRepository({ id: spec.id, revision, hubUrl }, target),
      target,
      async findBase(named) {
        const name = givenBase ? nameOf(givenBase) : named.onHub;
        if (name) return { name, repository: await baseRepository(name, hubUrl, target) };
        const advice = `Give its base after a plus sign: ${spec.id}+OWNER/NAME.`;
        throw baseUnknown(spec.id, named, advice);
      },
      onProgress,
    });
    // Drops the checkpoint. An earlier version did that itself, and did not list all that it kept.
    if (!Object.values(manifest.files).includes(null)) {
      await target.keepOnly([MANIFEST_FILE, ...Object.keys(manifest.files)]);
    }
    return { manifest, folder: folder as PrivateFolder };
  });
}

function nameOf(text: string): ModelName {
  const [id, revision = 'main'] = text.split(/@(.*)/);
  return { id, revision };
}

async function baseRepository(
  name: ModelName,
  hubUrl: string,
  target: PrivateFolder,
): Promise<Repository> {
  if (isFolderId(name.id)) return addedRepository(name);
  return (
    (await findConverted(name)) ?? hubRepository({ ...name, hubUrl }, target.subfolder('base'))
  );
}

async function findConverted(name: ModelName): Promise<Repository | null> {
  const folders = await PrivateFolder.all();
  const ways = [
    { device: 'wasm', precision: 'f32' },
    { device: 'wasm', precision: null },
    { device: 'webgpu', precision: null },
  ] as const;
  for (const way of ways) {
    const folder = folders.get(folderNameOf({ ...name, ...way }));
    const converted = folder && (await convertedRepository(folder, name.id));
    if (converted) return converted;
  }
  return null;
}
