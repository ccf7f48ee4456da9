import { expect, test, type Page } from '@playwright/test';
import { textOf } from '../src/engine/model.ts';
import type { Trace } from '../src/reflection/trace.ts';
import { packTokens } from '../src/store/token-packing.ts';
import { stageOf, tokensOf, traceOf, type Sketch } from '../src/reflection/testing/made-up.ts';
import { THOUGHT, TREE, VOTE } from './support/made-up-traces.ts';
import { axeViolations } from './support/usable.ts';

/** Opens a saved chat whose one reply is `trace`. No model would write these on request. */
async function openReply(page: Page, { stages, ...header }: Trace) {
  const message = { conversationId: 'saved', text: 'Tell me.', chosenId: null };
  const tables = {
    conversations: [
      { id: 'saved', title: 'Saved', createdAt: 0, updatedAt: 0, throughId: null, length: 2 },
    ],
    messages: [
      { ...message, id: 'question', parentId: null, sequence: 0, role: 'user' },
      { ...message, id: header.id, parentId: 'question', sequence: 1, role: 'assistant' },
    ],
    traces: [header],
    stages: stages.map(({ lead, tokens, ...fields }, position) => ({
      ...fields,
      traceId: header.id,
      position,
      leadLength: lead.length,
      packedTokens: packTokens([...lead, ...tokens]),
    })),
  };
  await page.goto('./');
  await expect(page.getByRole('main')).toBeVisible();
  await page.evaluate(async (tables) => {
    const opening = indexedDB.open('second-thought');
    await new Promise((resolve) => (opening.onsuccess = resolve));
    const writing = opening.result.transaction(Object.keys(tables), 'readwrite');
    for (const [name, rows] of Object.entries(tables)) {
      for (const row of rows) writing.objectStore(name).put(row);
    }
    await new Promise((resolve) => (writing.oncomplete = resolve));
    location.hash = '#/chat/saved';
  }, tables);
  await page.reload();
  const reply = page.locator('[data-outcome]');
  await expect(reply).toBeVisible();
  return reply;
}

/** Tokens of three characters, so that every tag and address is split between several. */
const chopped = (text: string): Sketch[] => text.match(/[^]{1,3}/g)!.map((part) => [part, 1]);

function offering(draft: Sketch[], critique: Sketch[], revision: Sketch[]): Trace {
  const stages = [
    stageOf('draft', draft, { input: textOf(tokensOf(draft)) }),
    stageOf('gate', [], { model: null, text: 'The doubt was above the threshold.' }),
    stageOf('critique', critique),
    stageOf('revise', revision, { parentId: 'critique' }),
  ];
  return traceOf(stages, {
    gate: { score: 7, threshold: 6, fired: true, cause: 'doubt', kind: 'fact', basis: 'labels' },
    outcome: { kind: 'offered', reason: 'The doubt was above the threshold.' },
  });
}

const CAPITAL = offering(
  ['The', [' capital', 1], ' is', [' Sydney', 7], '.'],
  ['That is wrong.'],
  ['The', ' capital', ' is', [' Canberra', 0.6], '.'],
);

test('hostile output neither runs nor fetches', async ({ page, context, baseURL }) => {
  const bait = `${baseURL}bait`;
  const image = `<img src="${bait}" onerror="window.ran = 1">`;
  const hostile = [
    image,
    `<script>window.ran = 1</script><iframe src="${bait}"></iframe>`,
    `<svg onload="window.ran = 1"></svg><style>@import "${bait}";</style>`,
    '[press](javascript:window.ran=1) [too](&#106;avascript:window.ran=1) <javascript:window.ran=1>',
    `![picture](${bait} "x\\" onmouseover=\\"window.ran=1")`,
    `$\\href{javascript:window.ran=1}{x}$ $\\includegraphics{${bait}}$ $y^2$`,
    `\`\`\`html\n${image}\n\`\`\``,
  ].join('\n\n');
  const trace = offering(chopped(hostile), chopped(hostile), chopped(`${hostile}\n\n${image}`));
  trace.stages[0].tokens[0].alternatives[1].text = image;
  const fetched: string[] = [];
  context.on('request', (request) => fetched.push(request.url()));

  const reply = await openReply(page, trace);
  const draft = reply.locator('[data-version=draft]');
  await expect(draft).toContainText(image);
  await expect(reply.locator('.critique').first()).toContainText(image);
  await expect(draft).toContainText('[press](javascript:window.ran=1)');
  await expect(draft.locator('.katex')).toHaveCount(3);
  await expect(draft.locator('pre [style*=color]').first()).toBeVisible();
  await draft.getByRole('link', { name: 'picture' }).hover();
  for (const name of ['Steps', 'Exact input']) await reply.getByRole('button', { name }).click();
  await draft.locator('[data-mark="0"]').click();
  await expect(page.getByRole('dialog')).toContainText('onerror=');

  const live =
    'img, script, iframe, style, [onerror], [onload], [onmouseover], a:not([href^=http])';
  await expect(reply.or(page.getByRole('dialog')).locator(live)).toHaveCount(0);
  expect(await page.evaluate(() => 'ran' in window)).toBe(false);
  expect(fetched).not.toHaveLength(0);
  expect(fetched.filter((url) => url.includes('bait') || !url.startsWith(baseURL!))).toEqual([]);
});

test('code, prices and sums are shown and copied unchanged', async ({ page, context }) => {
  await context.grantPermissions(['clipboard-read', 'clipboard-write']);
  const prose = 'Pay $5 and $10.\n3 * 4 * 5 is not 2*3*4.';
  const code = 'def f(a):\n\treturn "\\(a\\) $x$ **b** <i> &amp;"\n\n# 2*3*4';
  const answer = `${prose}\n\n\`\`\`python\n${code}\n\`\`\`\n\n#### 43`;
  const reply = await openReply(page, traceOf([stageOf('draft', chopped(answer))]));
  const copied = () => page.evaluate(() => navigator.clipboard.readText());

  await expect(reply.locator('pre [style*=color]').first()).toBeVisible();
  await expect(reply.getByRole('heading')).toHaveCount(0);
  expect(await reply.locator('pre').innerText()).toBe(code);
  await reply.locator('.markdown p').first().selectText();
  await page.keyboard.press('ControlOrMeta+c');
  await expect.poll(copied).toBe(prose);
  await reply.getByRole('button', { name: 'Copy code' }).click();
  await expect.poll(copied).toBe(code);
  await reply.getByRole('button', { name: 'Copy answer' }).click();
  await expect.poll(copied).toBe(answer);
});

test('a token opens its alternatives by keyboard', async ({ page }) => {
  const reply = await openReply(page, CAPITAL);
  const text = reply.getByRole('group', { name: 'Draft text' });
  const popover = page.getByRole('dialog', { name: 'Alternatives for this token' });
  await expect(text).toMatchAriaSnapshot('- paragraph: The capital is Sydney.');

  await reply.getByRole('button', { name: 'Keep the draft' }).press('Tab');
  await expect(text).toBeFocused();
  await page.keyboard.press('Enter');
  await expect(popover).toContainText('7.00 bits');
  await expect(popover.getByRole('button', { name: 'Sydney chosen 60.0%' })).toBeFocused();
  await page.keyboard.press('ArrowLeft');
  await page.keyboard.press('ArrowDown');
  await expect(popover.getByRole('button', { name: 'is chosen' })).toBeVisible();
  await expect(popover.getByRole('button', { name: 'other 25.0%' })).toBeFocused();

  await page.keyboard.press('Escape');
  await expect(popover).toBeHidden();
  await expect(text).toBeFocused();
  await page.keyboard.press('ArrowLeft');
  await expect(text.locator('[data-current]')).toHaveText('capital');
  await page.keyboard.press('Tab');
  await expect(reply.getByRole('button', { name: 'Copy answer' }).first()).toBeFocused();
});

test('the chosen version and a moved threshold outlast a reload', async ({ page }) => {
  const reply = await openReply(page, CAPITAL);
  await expect(reply).toContainText('“Sydney” became “Canberra”. Reflecting added 6 tokens');
  await reply.getByRole('button', { name: 'Entropy chart' }).click();
  await expect(reply).toContainText('about a 99% chance of being wrong');
  await expect(reply).toContainText('At 6 bits, this draft would fire the gate.');
  await reply.getByRole('slider').fill('8');
  await expect(reply).toContainText('At 8 bits, this draft would not fire the gate.');
  await reply.getByRole('button', { name: 'Use this revision' }).click();
  await expect(reply.getByRole('button', { name: 'The answer' })).toBeFocused();

  await page.reload();
  await expect(reply.getByRole('button', { name: 'Use this revision' })).toHaveCount(0);
  await reply.getByRole('button', { name: 'Entropy chart' }).click();
  await expect(reply.getByRole('button', { name: 'The answer' })).toBeVisible();
  await expect(reply.getByRole('slider')).toHaveValue('8');
  await expect(reply.getByRole('group', { name: 'Doubt 7, threshold 6' })).toBeVisible();
  await reply.getByRole('button', { name: 'Follow my budget again' }).click();
  await expect(reply.getByRole('slider')).toHaveValue('6');
});

test('a score that was a plain sum still shows, and sets no threshold', async ({ page }) => {
  const gate = { score: 7, threshold: 6, fired: true, cause: 'doubt' } as const;
  const reply = await openReply(page, { ...CAPITAL, gate });
  await reply.getByRole('button', { name: 'Entropy chart' }).click();
  await expect(reply).toContainText(/7 bits of doubt: .* added up\.\s+The gate fired/);
  await expect(reply.getByRole('slider')).toHaveCount(0);
});

test('thinking is folded away, and stays out of a copy', async ({ page, context }) => {
  await context.grantPermissions(['clipboard-read', 'clipboard-write']);
  const reply = await openReply(page, THOUGHT);
  await expect(reply.getByRole('group', { name: 'Draft text' })).toHaveText('There are 19 pens.');
  await expect(reply).not.toContainText('Three boxes');
  await reply.getByRole('button', { name: /^Thought for \d+ tokens/ }).click();
  await expect(reply.getByRole('group', { name: 'Thinking' })).toContainText('Three boxes');
  await reply.getByRole('button', { name: 'Copy answer' }).click();
  await expect
    .poll(() => page.evaluate(() => navigator.clipboard.readText()))
    .toBe('There are 19 pens.');
});

test('a vote shows its attempts and tally, and the fault in the draft is named', async ({
  page,
}) => {
  const reply = await openReply(page, VOTE);
  await reply.getByRole('button', { name: 'Attempts' }).click();
  await expect(reply.locator('[data-version=sample]')).toHaveCount(3);
  await expect(reply.getByRole('group', { name: 'Attempt 2, repaired' })).toContainText('= 19');
  await expect(reply.getByRole('group', { name: 'Tally' })).toContainText('19: 3 votes');
  await reply.getByRole('radio', { name: 'Draft' }).check();
  await expect(reply.locator('[data-version=draft] .marked-fault')).toHaveText('21');
  await expect(reply).toContainText('Arithmetic: 24 - 5 is 19, not 21.');
});

test('a tree is walked by keyboard, and takes one line of the steps', async ({ page }) => {
  const reply = await openReply(page, TREE);
  await reply.getByRole('button', { name: 'Tree' }).click();
  const selected = reply.getByRole('group', { name: 'Selected step' });
  await expect(reply.getByRole('button', { name: /on the best path$/ })).toHaveCount(3);
  await expect(selected).toContainText('So there are 19 pens.');
  await reply.getByRole('button', { pressed: true }).press('ArrowUp');
  await page.keyboard.press('ArrowLeft');
  await expect(reply.getByRole('button', { name: 'depth 2, score 0.00' })).toBeFocused();
  await expect(selected).toContainText('24 - 5 is 19, not 21.');
  await reply.getByRole('button', { name: 'Steps' }).click();
  await expect(reply.getByRole('listitem')).toContainText(['Draft', 'Tree search', 'Revision']);
  await expect(reply.getByRole('listitem')).toHaveCount(3);
  expect(await axeViolations(page, '[data-outcome]')).toEqual([]);
});

test.describe('on a phone', () => {
  test.use({ viewport: { width: 375, height: 740 }, hasTouch: true, isMobile: true });

  test('a token opens its alternatives by touch', async ({ page }) => {
    const draft = (await openReply(page, CAPITAL)).locator('[data-version=draft]');
    const popover = page.getByRole('dialog', { name: 'Alternatives for this token' });
    await draft.getByText('Sydney', { exact: true }).tap();
    await expect(popover).toContainText('7.00 bits');
    await expect(popover).toBeInViewport({ ratio: 1 });
    await draft.getByText('capital', { exact: true }).tap();
    await expect(popover).toContainText('1.00 bits');
    await popover.getByRole('button', { name: 'Next token' }).tap();
    await expect(popover).toContainText('0.00 bits');
    await page.getByText('Tell me.').first().tap();
    await expect(popover).toBeHidden();
  });
});

for (const colorScheme of ['light', 'dark'] as const) {
  test(`an unfolded reply passes axe in ${colorScheme}`, async ({ page }) => {
    await page.emulateMedia({ colorScheme });
    const reply = await openReply(page, CAPITAL);
    for (const name of ['Steps', 'Entropy chart'])
      await reply.getByRole('button', { name }).click();
    await reply.locator('[data-version=draft] [data-mark="3"]').click();
    await expect(page.getByRole('dialog')).toBeVisible();
    expect(await axeViolations(page, '[data-outcome]')).toEqual([]);
  });
}

test('a computed answer shows its caution and label, and its program can be changed and run', async ({
  page,
}) => {
  const stages = [
    stageOf('draft', ['Take', ' 300', ' mg.']),
    stageOf('output', [], { model: null, input: 'print(20 * 15)', text: '300' }),
  ];
  const confidence = {
    level: 'checked',
    probability: 0.97,
    evidence: 'agreed',
    doubtful: [],
    isUnchecked: false,
    caution: 'Ask a doctor.',
  } as const;
  const reply = await openReply(page, traceOf(stages, { confidence }));
  await expect(reply).toContainText(/^\s*Ask a doctor\.\s*Take 300 mg.*Checked\./s);
  await expect(reply.getByRole('button', { name: 'Check it' })).toBeHidden();

  await reply.getByRole('button', { name: 'Program' }).click();
  const result = reply.getByRole('status', { name: 'Result' });
  await expect(result).toHaveText('300');
  for (const [code, printed] of [
    ['print("<b>", 25 * 15)', '<b> 375'],
    ['print(dose)', /NameError/],
  ] as const) {
    await reply.getByLabel('Python program').fill(code);
    await reply.getByRole('button', { name: 'Run' }).click();
    await expect(result).toHaveText(printed);
  }
  expect(await axeViolations(page)).toEqual([]);
});
