// Turns the articles of a Kiwix archive into passages. Their pages are parsed and never shown.
import { badInput } from '../../../engine/fault.ts';
import type { LocalFile } from '../../../engine/files/folder.ts';
import { truncate } from '../../text/words.ts';
import { splitIntoPassages } from '../documents/document.ts';
import { blocksOfHtml, type Filter } from '../documents/html.ts';
import type { Passage } from '../passage.ts';
import { titlesIn } from './titles.ts';
import { moved, ZimFile, type Entry } from './zim-file.ts';

export interface ArchiveInfo {
  /** The name of its file. */
  name: string;
  uuid: string;
  bytes: number;
  title: string;
  date?: string;
  licence?: string;
}

export interface Archive extends ArchiveInfo {
  /** Resolves with null if the file is no longer there. */
  open(): Promise<LocalFile | null>;
}

/** The texts whose names lead to articles. */
export interface Leads {
  /** What the user typed, in any case. */
  typed: string;
  /** What a model or an article says, where a name has its capital. */
  written: string;
}

const MAX_ARTICLES = 6;
/** Such an archive is read in a few seconds. `characters` counts its HTML. */
const SMALL = { bytes: 50e6, titles: 2000, characters: 20e6 };
const MAX_LEAD_LENGTH = 2000;
const MAX_LABEL_LENGTH = 200;
/** An article that the user names comes before one that only the model does. */
const TYPED_BONUS = 0.5;

/** MediaWiki's classes for footnotes, navigation and notices, which hold no facts of the article. */
const FURNITURE = new Set(
  `reference references reflist mw-ref mw-references-wrap mw-editsection navbox vertical-navbox
  sidebar hatnote ambox sistersitebox toc catlinks noprint zim-footer`.split(/\s+/),
);
const APPENDIX = /^(?:External links|See also|References|Further reading|Bibliography)$/;
const FOOTNOTE_MARK = /\[(?:\d{1,3}|citation needed)\]/g;
/** Kiwix writes a redirect to a section as a small page. */
const REFRESH = /<meta\s+http-equiv="refresh"\s+content="0;\s*url='?(?:\.\.?\/)*([^"#]+?)'?["#]/i;
const COMMONS = /creativecommons\.org\/licenses\/([a-z-]{2,12})\/(\d\.\d)/g;

const withoutFurniture: Filter = ({ href, alt, ...attribs }, name) => {
  const classes = attribs.class?.split(/\s+/) ?? [];
  const isFurniture = /^(?:title|nav|footer)$/.test(name) || classes.some((c) => FURNITURE.has(c));
  return isFurniture ? null : attribs;
};

/** Checks that a file is a whole archive with articles, and reads what it says of itself. */
export async function describeArchive(name: string, file: LocalFile): Promise<ArchiveInfo> {
  const zim = await ZimFile.open(name, file);
  const { from, to } = await zim.titlesFrom('');
  if (from === to) throw badInput(`${name} has no articles. Choose another archive.`);
  const [title, date, licence] = await Promise.all(
    ['Title', 'Date', 'License'].map(async (key) => {
      const value = (await zim.metadata(key))?.trim();
      return value ? truncate(value, MAX_LABEL_LENGTH) : undefined;
    }),
  );
  return { name, uuid: zim.uuid, bytes: file.size, title: title ?? name, date, licence };
}

/** Throws a fault that names the cause unless the file is still the one that was added. */
export async function openArchive(archive: Archive): Promise<ZimFile> {
  const file = await archive.open();
  const zim = file && (await ZimFile.open(archive.name, file));
  if (zim?.uuid !== archive.uuid) throw moved(archive.name);
  return zim;
}

/** The passages of each small archive, by its uuid. Null for one that turned out to hold too much. */
const wholeTexts = new Map<string, Promise<Passage[] | null>>();

/** All the passages of an archive that is small enough to search by its whole text, or else null. */
export async function wholeTextOf(archive: Archive): Promise<Passage[] | null> {
  if (archive.bytes > SMALL.bytes) return null;
  const zim = await openArchive(archive);
  if (!wholeTexts.has(archive.uuid)) wholeTexts.set(archive.uuid, readWhole(zim, archive));
  return wholeTexts.get(archive.uuid)!.catch((error: unknown) => {
    wholeTexts.delete(archive.uuid);
    throw error;
  });
}

async function readWhole(zim: ZimFile, archive: Archive): Promise<Passage[] | null> {
  const { from, to } = await zim.titlesFrom('');
  if (to - from > SMALL.titles) return null;
  const passages: Passage[][] = [];
  for (let [at, characters] = [from, 0]; at < to; at++) {
    const entry = await zim.titled(at);
    const page = entry.target === undefined && (await pageOf(zim, entry, false));
    if (!page) continue;
    if ((characters += page.html.length) > SMALL.characters) return null;
    passages.push(passagesOf(page, archive));
  }
  return passages.flat();
}

/** The passages of the few articles that the leads most likely name. */
export async function passagesIn(archive: Archive, { typed, written }: Leads): Promise<Passage[]> {
  const zim = await openArchive(archive);
  const [own, others] = await Promise.all([
    titlesIn(zim, typed.slice(-MAX_LEAD_LENGTH), false),
    titlesIn(zim, written.slice(0, MAX_LEAD_LENGTH), true),
  ]);
  const named = [...own.map((each) => ({ ...each, rank: each.rank + TYPED_BONUS })), ...others];
  const articles = new Map<string, Passage[]>();
  for (const { entry } of named.sort((a, b) => b.rank - a.rank)) {
    const page = await pageOf(zim, entry);
    if (page && !articles.has(page.path)) articles.set(page.path, passagesOf(page, archive));
    if (articles.size === MAX_ARTICLES) break;
  }
  return [...articles.values()].flat();
}

type Page = Entry & { html: string };

async function pageOf(zim: ZimFile, named: Entry, mayRefresh = true): Promise<Page | null> {
  const entry = await zim.resolve(named);
  if (!entry?.mimeType?.startsWith('text/html')) return null;
  const html = new TextDecoder().decode(await zim.content(entry));
  const address = REFRESH.exec(html.slice(0, 1024))?.[1];
  if (!address) return { ...entry, html };
  const path = new URLSearchParams(`path=${address.replace(/[+&]/g, encodeURIComponent)}`);
  const target = mayRefresh && (await zim.findPath(path.get('path')!));
  return target ? pageOf(zim, target, false) : null;
}

function passagesOf({ title, html }: Page, archive: ArchiveInfo): Passage[] {
  // An article may link to any licence, and its own is in its footer.
  const [, terms, version] = [...html.matchAll(COMMONS)].at(-1) ?? [];
  const licence = terms ? `CC ${terms.toUpperCase()} ${version}` : archive.licence;
  const work = [archive.title, archive.date].filter(Boolean).join(', ');
  const blocks = blocksOfHtml(title, html, withoutFurniture)
    .filter(({ text, heading = '' }) => text !== heading && !APPENDIX.test(heading))
    .map((block) => ({ ...block, text: block.text.replace(FOOTNOTE_MARK, '') }))
    .map(({ heading, ...block }) => (heading && heading !== title ? { ...block, heading } : block));
  return splitIntoPassages(blocks).map((block) => ({
    ...block,
    file: title,
    work,
    ...(licence && { licence }),
  }));
}
