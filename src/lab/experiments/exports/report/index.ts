import { flowChart } from '../../../charts/flow.ts';
import { paretoChart } from '../../../charts/pareto.ts';
import { titleOf, type Experiment, type ItemResult } from '../../experiment.ts';
import { modelLabels } from '../../labels.ts';
import type { Summary } from '../../summary.ts';
import type { ExportFormat } from '../export.ts';
import { markup, type Markup } from '../markup.ts';
import { repeatCommand } from '../repeat.ts';
import { summaryNotes, summaryRows } from '../table.ts';
import { itemsSection } from './items.ts';
import { methodOf } from './method.ts';
import { STYLE } from './style.ts';

// Two fit side by side on a desk or on paper, and one fills a phone.
const CHART = { width: 420, interactive: false, themed: true };

export const reportExport: ExportFormat = {
  id: 'html',
  label: 'HTML report',
  files: (experiment, results, summary) => [
    { name: 'report.html', type: 'text/html', text: report(experiment, results, summary).source },
  ],
};

function report(experiment: Experiment, results: ItemResult[], summary: Summary): Markup {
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
${charts(summary)}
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

function charts(summary: Summary): Markup {
  const figure = (caption: string, svg: string): Markup =>
    markup`<figure><figcaption>${caption}</figcaption>${{ source: svg }}</figure>\n`;
  const group = (heading: string, figures: Markup[]): Markup | false =>
    figures.length > 0 && markup`<h2>${heading}</h2><div class="charts">${figures}</div>`;
  const revising = summary.arms.filter(({ flows }) => flows.length > 0);
  return markup`${[
    group('What quality costs', [
      figure('In compute', paretoChart(summary, 'compute', CHART)),
      figure('In time', paretoChart(summary, 'latencyMs', CHART)),
    ]),
    group(
      'Right and wrong from round to round',
      revising.map((arm) => figure(arm.label, flowChart(arm, CHART))),
    ),
  ]}`;
}
