import { expect, type Page } from '@playwright/test';
import { tinyAdapter } from '../src/engine/testing/tiny-adapters.ts';
import { changedGguf, splitGguf, tinyGguf } from '../src/engine/testing/tiny-gguf.ts';
import { writeFiles } from '../src/engine/testing/tiny-model.ts';
import { test } from './support/app.ts';
import { serveEmbedder } from './support/embedder.ts';
import { Experiments } from './support/experiments-page.ts';
import { cardIn, dropFiles, modelWorkers, serveAsSmolLm } from './support/models.ts';
import { expectUsable } from './support/usable.ts';

const openScreen = (page: Page) => page.getByRole('link', { name: 'Models', exact: true }).click();

test('a stored model is resumed, used, verified, repaired and deleted', async ({
  app,
  page,
  tiny,
}) => {
  await openScreen(page);
  await expect(page.getByRole('region', { name: 'This device', exact: true })).toContainText(
    /models run on the CPU.*Threads.*Memory.*Free storage/s,
  );
  const card = cardIn(page, 'On this device', 'llama');
  tiny.hub.mishap = 'stall';
  await page.getByLabel('Any other model').fill('tiny/llama');
  await app.button('Load').click();
  await expect.poll(() => tiny.hub.downloads.length).toBe(1);
  await expect(page.getByRole('progressbar', { name: 'Downloading llama' })).toBeVisible();
  await app.button('Cancel').click();
  await expect(card).toContainText(/Incomplete: .* of .* \(\d\d?%\)/);

  tiny.hub.mishap = null;
  tiny.hub.resume();
  await app.button('Resume llama').click();
  await expect(card).toContainText(/Ready, checked against the hub’s hashes.*all here now/s);
  await app.button('Use llama').click();
  await app.modelReady();
  await app.button('Verify llama').click();
  await expect(card).toContainText('Every file is intact');

  await page.evaluate(async () => {
    const models = await (await navigator.storage.getDirectory()).getDirectoryHandle('models');
    for await (const folder of models.values()) await folder.removeEntry('tokenizer.json');
  });
  await app.button('Verify llama').click();
  await expect(card).toContainText('Damaged or missing: tokenizer.json');
  await expectUsable(page);
  const [stale] = modelWorkers(page);
  await app.button('Repair llama').click();
  await expect(card).toContainText(/In use.*Ready.*Repaired/s);
  await expect.poll(() => modelWorkers(page).map((each) => each === stale)).toEqual([false]);

  await app.button('Delete llama').click();
  await expect(page.getByRole('dialog')).toContainText('The chat will stop using it');
  await app.button('Delete').click();
  await expect(page.getByText(/llama was deleted.\s+No model is stored here/)).toBeVisible();
  await expect.poll(() => modelWorkers(page)).toEqual([]);
  await page.getByRole('link', { name: 'New chat' }).click();
  await expect(app.button('Get this model')).toBeVisible();
  expect(await app.saved('preferences')).toContainEqual({ key: 'generator', value: null });
});

test('the search model is verified, repaired and deleted', async ({ app, page, tiny }) => {
  await serveEmbedder(tiny.hub);
  await openScreen(page);
  const status = page.getByRole('region', { name: 'The search model' }).getByRole('status');
  await app.button('Download the search model').click();
  await expect(status).toContainText('Every file is intact');

  const models = await page.evaluateHandle(async () =>
    (await navigator.storage.getDirectory()).getDirectoryHandle('models'),
  );
  await models.evaluate(async (folder) => {
    const file = await (
      await folder.getDirectoryHandle('embedder')
    ).getFileHandle('tokenizer.json');
    const writing = await file.createWritable({ keepExistingData: true });
    await writing.write(new Uint8Array(64));
    await writing.close();
  });
  await app.button('Verify the search model').click();
  await expect(status).toContainText('Damaged or missing: tokenizer.json');
  await app.button('Repair the search model').click();
  await expect(status).toContainText('Every file is intact');

  await app.button('Delete the search model').click();
  await app.button('Delete').click();
  await expect(status).toContainText('It is not on this device');
  expect(await models.evaluate((folder) => Array.fromAsync(folder.keys()))).toEqual([]);
});

test('a classroom offers its own models, and a pair that does not fit is told beforehand', async ({
  app,
  page,
  tiny,
}) => {
  serveAsSmolLm(tiny);
  const smolLm = (size) => `HuggingFaceTB/SmolLM2-${size}-Instruct`;
  let room = ['tiny/qwen2'];
  await page.route('**/hub/mirror.json', async (route) => {
    const models = room.map((id) => ({ id, revision: 'main' }));
    await route.fulfill({ response: await route.fetch(), json: { anyModel: false, models } });
  });
  await page.addInitScript(() => Object.defineProperty(navigator, 'deviceMemory', { value: 3 }));
  await page.reload();
  await expect(page.getByRole('main')).toContainText(/of this classroom’s models\s*qwen2/);

  room = [...room, smolLm('135M'), smolLm('360M')];
  await openScreen(page);
  await expect(cardIn(page, 'Catalogue', 'SmolLM2 360M')).toContainText(
    /Recommended\s*In this room/,
  );
  await page.getByText('more that cannot run here').click();
  await expect(cardIn(page, 'Catalogue', 'SmolLM2 135M base')).toContainText('does not have it');
  await app.button('Use SmolLM2 135M').click();
  await app.modelReady();

  await page.getByRole('radio', { name: 'As the critic' }).check();
  const build = page.getByRole('combobox', { name: 'Build of SmolLM2 360M', exact: true });
  await build.selectOption('Second Thought’s engine on the CPU, exact weights');
  await app.button('Use SmolLM2 360M').click();
  await expect(page.getByRole('dialog')).toContainText(
    /Together with SmolLM2 135M it needs about 2.3 GB.*would fit: SmolLM2 135M with SmolLM2 360M at q8 as critic/s,
  );
  expect(tiny.hub.requests.join()).not.toContain('360M');
  await app.button('Use what fits').click();
  const inUse = page.getByRole('region', { name: 'In use' });
  await expect(inUse).toContainText('8-bit weights');
  await app.button('Use SmolLM2 360M').click();
  await app.button('Load it anyway').click();
  await expect(inUse).not.toContainText('8-bit weights');
  await expect(
    cardIn(page, 'On this device', 'SmolLM2 360M').filter({ hasText: 'exact' }),
  ).toContainText('The critic');
});

test('a folder, and an adapter on it, serve the chat and an experiment', async ({
  app,
  page,
  tiny,
}, info) => {
  const lab = new Experiments(app);
  const folder = (name, files) => writeFiles(info.outputPath(name), files);
  await openScreen(page);
  await lab.choose('Open a model folder', folder('tuned', tiny.hub.repositories['tiny/llama']));
  await expect(cardIn(page, 'On this device', 'tuned')).toContainText('Ready');
  const adapter = tinyAdapter('plain', { base_model_name_or_path: '/mnt/gone/base' });
  await lab.choose('Open a model folder', folder('lora', adapter));
  await expect(page.getByRole('alert')).toContainText('Say which model it was trained on');
  await app.button('Put it on tuned').click();
  await expect(cardIn(page, 'On this device', 'lora')).toContainText('Ready');

  await app.modelButton.click();
  await app.button(/^lora/, page.getByRole('dialog')).click();
  await app.modelReady();
  await lab.begin();
  await lab.tick(/^lora/);
  await lab.run({ items: 1, tokens: 2 });
  await lab.finished();
  expect(tiny.hub.requests).toEqual([]);
});

test('a GGUF file is opened from the first screen, and chats again after a reload with no hub', async ({
  app,
  page,
  tiny,
}) => {
  await tiny.hub.close();
  await app.configure({ 'Longest answer': '4' });
  const [picker] = await Promise.all([
    page.waitForEvent('filechooser'),
    app.button('Open a GGUF file').click(),
  ]);
  await picker.setFiles({ name: 'mine-F32.gguf', mimeType: '', buffer: tinyGguf() });
  await app.modelReady();
  await app.ask('Hello');
  const { text, model } = await app.lastDraft();
  expect(model).toMatchObject({ id: 'folder:mine-F32' });

  await page.reload();
  await app.modelReady();
  await page.getByRole('link', { name: 'New chat' }).click();
  await expect(app.replies).toHaveCount(0);
  await app.ask('Hello');
  expect(await app.lastDraft()).toMatchObject({ text, model });
});

test('dropped GGUF files are a model and no source, and others are refused by cause', async ({
  app,
  page,
}) => {
  const parts = await splitGguf('qwen3', 'split', 2);
  const [first] = Object.entries(parts);
  await expect(app.composer).toBeVisible();
  await dropFiles(page, Object.fromEntries([first]));
  const refusal = page.getByRole('dialog').getByRole('alert');
  await expect(refusal).toContainText('split-00002-of-00002.gguf is not among those');
  for (const [files, cause] of [
    [{ 'notes.txt': Buffer.from('Hello') }, 'notes.txt is not a GGUF file'],
    [{ 'cut.gguf': tinyGguf().subarray(0, -999) }, /cut.gguf is damaged/],
    [{ 'other.gguf': await changedGguf('llama', { 'general.architecture': 'mamba' }) }, 'mamba'],
    [{ 'a.gguf': tinyGguf(), 'b.gguf': tinyGguf() }, 'several models'],
  ]) {
    await dropFiles(page, files);
    await expect(refusal).toContainText(cause);
  }
  await dropFiles(page, parts);
  await app.modelReady();
  await expect(app.modelButton).toContainText('split');
  await expect(page.getByRole('main')).not.toContainText('.gguf');

  await openScreen(page);
  await expect(cardIn(page, 'On this device', 'split')).toContainText('From a GGUF file');
  const blob = await changedGguf('llama', { 'general.name': 'From Ollama' });
  await dropFiles(page, { [`sha256-${'a'.repeat(64)}`]: blob });
  await expect(cardIn(page, 'On this device', 'From Ollama')).toContainText('Ready');
});

test('a tag picks a GGUF file on the hub, and a refused one leads to its checkpoint', async ({
  app,
  page,
  tiny,
}) => {
  tiny.hub.repositories['HuggingFaceTB/SmolLM3-3B'] = tiny.hub.repositories['tiny/llama'];
  await app.configure({ 'Longest answer': '4' });
  await app.button('Get this model').click();
  await expect(page.getByRole('alert')).toContainText(
    /did not hand out.*6.2 GB in place of\s+1.9 GB/s,
  );
  await expectUsable(page);
  await app.button('Download the original (6.2 GB)').click();
  await app.ask('Hello');
  expect((await app.lastDraft()).model).toMatchObject({
    id: 'HuggingFaceTB/SmolLM3-3B',
    precision: 'q4',
  });

  await app.pickModel('tiny/llama-GGUF:Q8_0');
  await expect(app.modelButton).toContainText(/llama Q8_0\s*CPU/);
  expect(new Set(tiny.hub.downloads.map(({ file }) => file))).toEqual(
    new Set(['model.safetensors', 'llama-Q8_0.gguf']),
  );
  await openScreen(page);
  await expect(cardIn(page, 'Catalogue', 'SmolLM3 3B')).toContainText('On this device');
});
