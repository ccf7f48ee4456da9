import { markup } from '../markup.ts';

/** The variables have the names that themed charts look for. */
export const STYLE = markup`<style>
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
