import { badInput } from '../../../engine/fault.ts';
import type { TextFile } from '../../../reflection/text/decode.ts';
import { languageOfFile } from './languages.ts';
import { RecordTable } from './records.ts';
import { atLine, checkCount, linesOf, plural, type SourceFile, type Table } from './table.ts';

/** Two files whose lines translate each other. */
export function readParallelText(source: TextFile, reference: TextFile): Table {
  const [sources, references] = [source, reference].map(sentencesOf);
  if (sources.length !== references.length) {
    throw badInput(
      `${source.name} has ${plural(sources.length, 'line')} and ${reference.name} has ` +
        `${references.length.toLocaleString('en')}, so they are not aligned. Give both the same lines.`,
    );
  }
  const table = new RecordTable(source.name);
  sources.forEach((text, index) => {
    if (!text && !references[index]) return;
    table.add(atLine(source.name, index + 1), { source: text, reference: references[index] });
  });
  return { ...table.finish(), language: languageOfFile(reference.name) };
}

/** Puts the source first, for files that were dropped together in no order. */
export function sourceFirst(files: SourceFile[]): SourceFile[] {
  const rank = ({ name }: SourceFile): number => {
    if (/(^|[^a-z])(src|source)[^a-z][^/]*$/i.test(name)) return 0;
    if (/(^|[^a-z])(ref|reference|tgt|target)[^a-z][^/]*$/i.test(name)) return 3;
    return languageOfFile(name) === 'English' ? 1 : 2;
  };
  return files.toSorted((a, b) => rank(a) - rank(b));
}

function sentencesOf(file: TextFile): string[] {
  const sentences: string[] = [];
  for (const [line, text] of linesOf(file.text.trimEnd())) {
    checkCount(file.name, 'rows', line);
    sentences.push(text.trim());
  }
  return sentences;
}
