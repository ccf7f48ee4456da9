import { expect } from '@playwright/test';
import { sayOnly, test } from './support/app.ts';

test('editing and regenerating make branches, and each keeps what followed it', async ({
  app,
  page,
}) => {
  await app.start();
  await app.reflect('Off');
  await app.ask('First question');
  const greedy = (await app.version().textContent())!;
  expect((await app.lastDraft()).sampling).toMatchObject({ temperature: 0 });
  await app.ask('A follow-up');

  await app.button('Regenerate').first().click();
  await expect(app.replies).toContainText(['2 of 2']);
  await app.finished();
  await expect(app.questions).toHaveCount(1);
  await expect(app.version()).not.toHaveText(greedy);
  expect((await app.lastDraft()).sampling).toMatchObject({ temperature: 0.7 });

  await app.button('Edit').click();
  await page.getByLabel('Edited message').fill('Second wording');
  await page.keyboard.press('Enter');
  await expect(app.questions).toContainText(['Second wording']);
  await app.finished();
  expect((await app.lastDraft()).input).not.toContain('First question');

  await app.button('Previous edit').click();
  await expect(app.replies).toContainText(['2 of 2']);
  await app.button('Previous reply').click();
  await expect(app.questions).toContainText(['First question', 'A follow-up']);
  await expect(app.button('Previous reply')).toBeFocused();
  await page.reload();
  await expect(app.questions).toContainText(['First question', 'A follow-up']);

  await page.getByLabel('Search chats').fill('sécond');
  await page.getByRole('link', { name: /Second wording/ }).click();
  await expect(app.questions).toContainText(['Second wording']);
  await app.button('Previous edit').click();
  await expect(app.questions).toContainText(['First question', 'A follow-up']);
});

test('a picked alternative starts a branch, but only with the model that wrote it', async ({
  app,
  page,
}) => {
  const pickAlternative = async () => {
    await app.version().press('End');
    await page.keyboard.press('Enter');
    await page.locator('[data-option][aria-disabled=false]').first().click();
  };
  await app.start();
  await app.reflect('Off');
  await app.ask('Hello');
  const original = await app.lastDraft();
  await pickAlternative();
  await expect(app.replies).toContainText(['2 of 2']);
  await app.finished();
  await expect(app.replies).toBeFocused();
  const branched = await app.lastDraft();
  expect(branched.leadLength).toBeGreaterThan(1);
  expect(branched.input).toContain(original.input + String(original.text).slice(0, 5));

  await app.pickModel('tiny/qwen2');
  await expect(app.modelButton).toContainText(/qwen2\s+CPU/);
  await pickAlternative();
  await expect(page.getByRole('alert')).toContainText('Only llama can go on from its own tokens');
  await expect(app.replies).toContainText(['2 of 2']);
});

test('later turns read the system prompt and the version that the person chose', async ({
  app,
  page,
}) => {
  await app.start();
  await app.configure({ 'System prompt': 'Be brief.' });
  await app.reflect('Critique');
  await app.ask('Hello');
  const [draft, , revision] = await app.saved('stages');
  await app.reflect('Off');
  await app.ask('More');
  expect((await app.lastDraft()).input).toContain(revision.text);

  await page.getByRole('radio', { name: 'Draft' }).check();
  await app.button('Keep the draft').click();
  await expect(app.button('The answer')).toBeVisible();
  await app.ask('Again');
  const { input } = await app.lastDraft();
  expect(input).toMatch(/^<\|im_start\|>system\nBe brief\./);
  expect(input).toContain(draft.text);
  expect(input).not.toContain(revision.text);
});

test('another model can be the critic, answer afresh, and go on from its own tokens', async ({
  app,
  page,
}) => {
  await app.start();
  await app.settings('Reflection');
  await app.button('Critic: The same model').click();
  await page.getByLabel('Or any model').fill('tiny/qwen3');
  await page.keyboard.press('Enter');
  await expect(app.button('Critic: qwen3')).toBeVisible();
  await app.button('Close').click();
  await app.reflect('Critique');
  await app.ask('Hello');
  expect((await app.saved('stages')).map(({ model }) => model)).toMatchObject(
    ['llama', 'qwen3', 'llama'].map((name) => ({ id: `tiny/${name}` })),
  );

  await app.reflect('Escalate');
  await app.ask('Who wrote it?');
  await expect(app.replies.last()).toContainText('by qwen3');
  await app.button('Attempts').click();
  await expect(page.getByRole('group', { name: 'Comparison' }).locator('ins')).not.toHaveCount(0);
  await app.version('revise').press('End');
  await page.keyboard.press('Enter');
  await page.locator('[data-option][aria-disabled=false]').first().click();
  await expect(app.replies.last()).toContainText('2 of 2');
  await app.finished();
  expect((await app.lastDraft()).model).toMatchObject({ id: 'tiny/qwen3' });
});

test('chats can be searched, renamed and deleted with no model', async ({ app, page }) => {
  const chats = page.getByRole('navigation').locator('a[href^="#/chat/"]');
  await app.send('About otters');
  await expect(app.questions).toHaveCount(1);
  await page.getByRole('link', { name: 'New chat' }).click();
  await expect(app.questions).toHaveCount(0);
  await app.send('About badgers');
  await expect(chats).toHaveText(['About badgers', 'About otters']);

  await chats.first().hover();
  await app.button('Rename').first().click();
  await page.getByLabel('Chat title').fill('Wildlife');
  await page.keyboard.press('Enter');
  await page.keyboard.press('Control+k');
  await expect(page.getByRole('searchbox')).toBeFocused();
  await page.keyboard.type('BADGER');
  await expect(chats).toHaveText([/Wildlife\s+About badgers/]);
  await page.getByRole('searchbox').clear();

  await chats.first().hover();
  await app.button('Delete').first().click();
  await app.button('Delete', page.getByRole('dialog')).click();
  await expect(chats).toHaveText(['About otters']);
  expect(await app.saved('messages')).toMatchObject([{ text: 'About otters' }]);
  await page.goBack();
  await expect(page.getByRole('alert')).toContainText('not on this device');
});

test('Enter that confirms a word in an input method submits no field', async ({ app, page }) => {
  async function compose(label: string, text: string) {
    const field = page.getByLabel(label, { exact: true });
    await field.fill(text);
    await field.dispatchEvent('keydown', { key: 'Enter', isComposing: true });
    await field.dispatchEvent('keydown', { key: 'Enter', keyCode: 229 });
    await app.saved('messages');
    await expect(field).toHaveValue(text);
    await field.press('Enter');
  }
  await app.modelButton.click();
  await compose('Or any model on the Hugging Face hub', 'tiny/llama');
  await app.configure({ 'Longest answer': '8' });
  await compose('Message', 'こんにちは');
  await app.finished();
  await app.button('Edit').click();
  await compose('Edited message', 'こんばんは');
  await expect(app.questions).toContainText(['2 of 2']);
  await app.finished();
  await app.button('Bad answer').first().click();
  await app.button('Add a note').click();
  await compose('Note', '違う');
  await expect(app.button('Note: 違う')).toBeFocused();
  await page.getByRole('link', { name: 'こんにちは' }).hover();
  await app.button('Rename').click();
  await compose('Chat title', '挨拶');
  await expect(page).toHaveTitle(/^挨拶/);
});

test('markup from the person and from the model stays text', async ({ app, page, tiny }) => {
  const markup = '<img src=bait onerror="self.ran=1"> ![a](bait) [b](javascript:self.ran=1) ';
  sayOnly(tiny, markup);
  const requested: string[] = [];
  page.on('request', (request) => requested.push(request.url()));

  await app.start();
  await app.configure({ 'Longest answer': '3' });
  await app.reflect('Critique');
  await app.ask(markup);
  await app.button('Steps').click();
  await app.version().press('Enter');
  await expect(page.locator('[data-option]').first()).toContainText('<img');
  await expect(app.questions).toContainText([markup]);
  await expect(app.version()).toContainText('<img src=bait');
  await expect(page.locator('img[src*=bait], a[href^=javascript]')).toHaveCount(0);
  expect(await page.evaluate('self.ran')).toBeUndefined();
  expect(requested.filter((url) => url.includes('bait'))).toEqual([]);
});

test('Stop keeps the partial answer, and the next reply runs to its end', async ({ app }) => {
  await app.start();
  await app.reflect('Off');
  await app.hinderModel({ msPerToken: 100 });
  await app.send('Hello');
  await expect(app.version()).toBeVisible();
  await app.button('Stop').click();
  await expect(app.replies).toContainText(['You stopped this reply']);
  await expect(app.version()).toBeVisible();
  await app.finished();
  await app.ask('Again');
  expect((await app.lastDraft()).endReason).toBe('token-limit');
});

test('the second click of a double click does not stop the reply', async ({ app, page }) => {
  await app.composer.fill('Hello');
  await app.button('Send').click();
  await app.button('Stop').hover();
  await page.mouse.down({ clickCount: 2 });
  await page.mouse.up({ clickCount: 2 });
  await app.start();
  await app.finished();
  expect(await app.lastTrace()).not.toMatchObject({ outcome: { kind: 'stopped' } });
});

test('a note stays with its thumb, and its memory can go with the chat', async ({ app, page }) => {
  await app.start();
  await app.reflect('Off');
  await app.ask('Hello');
  const note = async (thumb: string, text: string) => {
    await app.button(thumb).click();
    await app.button('Add a note').click();
    await page.getByLabel('Note').fill(text);
    await page.keyboard.press('Enter');
  };
  await note('Good answer', 'Nicely short');
  await note('Bad answer', 'Say hi');
  await expect.poll(() => app.saved('memories')).toMatchObject([{ text: 'Say hi' }]);
  await app.button('Good answer').click();
  await expect(app.button('Note: Nicely short')).toBeVisible();
  await expect.poll(() => app.saved('memories')).toEqual([]);
  await app.button('Bad answer').click();
  await expect.poll(() => app.saved('memories')).toHaveLength(1);

  const scroller = await page.locator('.scroller').elementHandle();
  await page.getByRole('link', { name: 'Hello' }).hover();
  await app.button('Delete').click();
  await page.getByLabel('Also delete the memory').check();
  await app.button('Delete', page.getByRole('dialog')).click();
  await expect(page.getByText('Try asking')).toBeVisible();
  expect(await app.saved('memories')).toEqual([]);
  // A scroll event can come a frame after its thread has gone. An error here fails the test.
  await scroller!.evaluate((frame) => frame.dispatchEvent(new Event('scroll')));
});

test('half a message and the theme survive a reload', async ({ app, page }) => {
  await app.composer.fill('Half a thou');
  await app.button('Settings').click();
  await page.getByRole('radio', { name: 'Dark' }).check();
  await expect.poll(() => app.saved('preferences')).toEqual([{ key: 'theme', value: 'dark' }]);
  await page.reload();
  await expect(app.composer).toHaveValue('Half a thou');
  await expect(page.locator('html')).toHaveCSS('color-scheme', 'dark');
});
