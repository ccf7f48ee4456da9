import { itemCount, modelLabels, percent } from '../../runs/labels.ts';
import { titleOf } from '../../runs/run.ts';
import type { Item } from '../../tasks/task.ts';
import {
  attemptsOf,
  creditOf,
  type ArmResult,
  type Experiment,
  type ItemResult,
} from '../experiment.ts';
import type { Summary } from '../summary.ts';
import {
  methodOf,
  repeatCommand,
  summaryNotes,
  summaryRows,
  type ExperimentExport,
} from './describe.ts';
import { markup, type Markup } from './markup.ts';

export const reportExport: ExperimentExport = {
  id: 'html',
  label: 'HTML report',
  async files(experiment, results, summary) {
    const { source } = await report(experiment, results, summary);
    return [{ name: 'report.html', type: 'text/html', text: source }];
  },
};

async function report(
  experiment: Experiment,
  results: ItemResult[],
  summary: Summary,
): Promise<Markup> {
  const { models, items, createdAt, appVersion, source } = experiment;
  const title = `Does reflection pay on ${titleOf(experiment)}?`;
  const date = new Date(createdAt).toISOString().slice(0, 10);
  const total = models.length * items.length;
  const unfinished = `This run is not finished: ${results.length} of ${total} items are done.`;
  const notes = [...(results.length < total ? [unfinished] : []), ...summaryNotes(summary)];
  const method = methodOf(experiment, results);
  return markup`<!doctype html>
<html lang="en"><head><meta charset="utf-8">
<meta name="viewport" content="width=device-width, initial-scale=1">
<meta http-equiv="Content-Security-Policy" content="default-src 'none'; style-src 'unsafe-inline'">
<title>${title}</title>${STYLE}</head>
<body><main><h1>${title}</h1>
<p class="soft">${modelLabels(models).join(', ')} · ${date} · Second Thought ${appVersion}</p>
<p class="verdict">${summary.verdict.sentence}</p>
${table(summary)}
<p class="soft">${notes.map((note) => markup`${note}<br>`)}</p>
${await charts(summary)}
<h2>Method</h2><dl>${method.map(([term, text]) => markup`<dt>${term}</dt><dd>${text}</dd>`)}</dl>
<h2>How to repeat it</h2><pre>${repeatCommand(experiment, results)}</pre>
<p>${source.kind === 'file' && 'Read the file with the same columns and options as before. '}Another CPU, device or precision may give slightly different answers.</p>
${itemsSection(experiment, results, summary)}
</main></body></html>
`;
}

function table(summary: Summary): Markup {
  const [headings, ...rows] = summaryRows(summary);
  const body = rows.map(
    ([label, ...cells]) =>
      markup`<tr><th scope="row">${label}</th>${cells.map((cell) => markup`<td>${cell}</td>`)}</tr>\n`,
  );
  return markup`<div class="card" tabindex="0" role="region" aria-label="Results by arm"><table>
<thead><tr>${headings.map((heading) => markup`<th scope="col">${heading}</th>`)}</tr></thead>
<tbody>${body}</tbody></table></div>`;
}

async function charts(summary: Summary): Promise<Markup[]> {
  const { reportCharts } = await import('../../charts/export.ts');
  return reportCharts(summary).map(({ heading, charts }) => {
    const figures = charts.map(
      ({ caption, svg }) =>
        markup`<figure><figcaption>${caption}</figcaption>${{ source: svg }}</figure>\n`,
    );
    return markup`<h2>${heading}</h2><div class="charts">${figures}</div>`;
  });
}

const PREVIEW = /^[^]{0,90}/u;

interface Answer {
  label: string;
  outcome: ArmResult;
  /** Whether it only repeats the draft that is shown above it. */
  repeatsDraft: boolean;
}

/** Every finished item with each arm's answer, folded away. */
function itemsSection(experiment: Experiment, results: ItemResult[], { arms }: Summary): Markup {
  const answers = new Map<Item, Answer[]>();
  for (const arm of arms) {
    for (const { item, result, outcome } of attemptsOf(experiment, results, arm)) {
      const repeatsDraft = arm.armIndex > 0 && outcome.answer === result.arms[0].answer;
      if (!answers.has(item)) answers.set(item, []);
      answers.get(item)!.push({ label: arm.label, outcome, repeatsDraft });
    }
  }
  return markup`<section class="items"><h2>Items</h2>
<details><summary>${itemCount(answers.size)}, with each arm's answer</summary>
${[...answers].map(([item, given]) => foldedItem(item, given))}</details></section>`;
}

function foldedItem({ id, input, target }: Item, answers: Answer[]): Markup {
  const [preview] = PREVIEW.exec(input)!;
  const rows = answers.map(({ label, outcome, repeatsDraft }) => {
    const note = outcome.fault ?? outcome.score.note;
    const text = repeatsDraft
      ? markup`<span class="soft">The draft stands.</span>`
      : outcome.answer;
    return markup`<dt>${label}</dt><dd>${grade(outcome)} ${text}${note && markup`\n<span class="soft">${note}</span>`}</dd>`;
  });
  return markup`<details><summary>${answers.map(({ outcome }) => markup`${grade(outcome)} `)}${preview}${preview !== input && '…'}</summary>
<dl><dt>Item ${id}</dt><dd>${input}</dd><dt>Expected</dt><dd>${[target].flat().join('\n')}</dd>${rows}</dl></details>\n`;
}

function grade({ score }: ArmResult): Markup {
  if (score.correct === null) return markup`<b>${percent(creditOf(score))}</b>`;
  const [word, sign] = score.correct ? ['right', '✓'] : ['wrong', '✗'];
  return markup`<b class="${word}" role="img" aria-label="${word}">${sign}</b>`;
}

/** The variables have the names that themed charts look for. */
const STYLE = markup`<style>
:root {
  color-scheme: light dark;
  --page: #faf9f7; --card: #ffffff; --line: #e0ddd6; --ink: #1f1e1c; --ink-soft: #5f5c56;
  --draft: #2a5db0; --doubt: #a84f00;
}
@media screen and (prefers-color-scheme: dark) {
  :root {
    --page: #151618; --card: #212327; --line: #33363c; --ink: #ecebe8; --ink-soft: #a9aab0;
    --draft: #8fb4f5; --doubt: #ffb05c;
  }
}
* { box-sizing: border-box; }
body { margin: 0; background: var(--page); color: var(--ink); font: 15px/1.55 system-ui, Helvetica, Arial, sans-serif; }
main { max-width: 62rem; margin: auto; padding: 2.5rem 1rem 4rem; overflow-wrap: break-word; }
h1 { margin: 0; font-size: 1.6rem; line-height: 1.25; }
h2 { margin: 2.5rem 0 0.75rem; font-size: 1.1rem; break-after: avoid; }
.soft, dt { color: var(--ink-soft); }
.verdict { margin: 1.5rem 0; font: 1.35rem/1.45 Georgia, serif; }
.card, figure, pre { border: 1px solid var(--line); border-radius: 10px; background: var(--card); }
.card { overflow-x: auto; }
table { width: 100%; border-collapse: collapse; font-size: 0.8rem; font-variant-numeric: tabular-nums; }
th, td { padding: 0.5rem; text-align: right; white-space: nowrap; }
tbody tr { border-top: 1px solid var(--line); }
th:first-child { min-width: 10rem; text-align: left; white-space: normal; }
thead { color: var(--ink-soft); }
.charts { display: grid; grid-template-columns: repeat(auto-fill, minmax(min(100%, 20rem), 1fr)); gap: 1rem; }
@media (min-width: 44rem) { .charts { grid-template-columns: 1fr 1fr; } }
figure { margin: 0; min-width: 0; break-inside: avoid; }
figcaption { padding: 0.75rem 0.8rem 0; font-weight: 600; }
svg { display: block; width: 100%; height: auto; }
dl { display: grid; grid-template-columns: minmax(5rem, 9rem) minmax(0, 1fr); gap: 0.5rem 1rem; }
dd { margin: 0; white-space: pre-wrap; }
pre { padding: 0.75rem; font-size: 0.85rem; white-space: pre-wrap; }
summary { padding: 0.4rem 0; cursor: pointer; }
details details { border-top: 1px solid var(--line); }
.right { color: var(--draft); }
.wrong { color: var(--doubt); }
@media print {
  body { background: none; font-size: 10pt; }
  main { padding: 0; }
  table { font-size: 7pt; }
  th, td { padding: 0.25rem; white-space: normal; }
  .charts { grid-template-columns: 1fr 1fr; }
  .items:not(:has([open])) { display: none; }
}
</style>`;
