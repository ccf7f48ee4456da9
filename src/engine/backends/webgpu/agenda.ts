import { PAGE_TOKENS, pagesFor, type PassRow } from '../backend.ts';

/** What the GPU is to do with one row of logits. */
export interface Question {
  /** The token of the pass that the logits follow. */
  token: number;
  /** Where the row begins among the logits. */
  row: number;
  forcedId: number;
  /** How many of the likeliest ids it is to list. */
  candidates: number;
  /** Of the tempered mass. At 0, no sums are taken. */
  temperature: number;
  /** The word at which its report begins. */
  report: number;
}

const HEADER_WORDS = 2;
const QUESTION_WORDS = 6;
const TOKEN_WORDS = 3;

/** All that differs from pass to pass, in one upload: counts, questions, tokens and page tables. */
export function encodeAgenda(rows: PassRow[], questions: Question[]): Uint32Array {
  const count = rows.reduce((sum, { ids }) => sum + ids.length, 0);
  const tables = rows.map(({ pages, start, ids }) => pages.slice(0, pagesFor(start + ids.length)));
  let table = HEADER_WORDS + questions.length * QUESTION_WORDS + count * TOKEN_WORDS;
  const words = new Uint32Array(tables.reduce((sum, pages) => sum + pages.length, table));
  const floats = new Float32Array(words.buffer);
  words.set([count, questions.length]);
  let at = HEADER_WORDS;
  for (const { token, row, forcedId, candidates, report, temperature } of questions) {
    words.set([token, row, forcedId, candidates, report], at);
    floats[at + QUESTION_WORDS - 1] = temperature;
    at += QUESTION_WORDS;
  }
  rows.forEach(({ ids, start }, row) => {
    ids.forEach((id, index) => words.set([id, start + index, table], at + index * TOKEN_WORDS));
    at += ids.length * TOKEN_WORDS;
    words.set(tables[row], table);
    table += tables[row].length;
  });
  return words;
}

export function mostAgendaBytes(tokens: number, contextLength: number): number {
  return 4 * (HEADER_WORDS + tokens * (QUESTION_WORDS + TOKEN_WORDS + pagesFor(contextLength)));
}

export const AGENDA_WGSL = /* wgsl */ `
struct Agenda { tokens: u32, questions: u32, words: array<u32> }
struct Token { id: u32, position: u32, table: u32 }
struct Question { token: u32, row: u32, forcedId: u32, candidates: u32, report: u32, temperature: f32 }

const PAGE = ${PAGE_TOKENS}u;
var<storage, read> agenda: Agenda;

fn questionAt(index: u32) -> Question {
  let at = index * ${QUESTION_WORDS};
  return Question(agenda.words[at], agenda.words[at + 1], agenda.words[at + 2],
    agenda.words[at + 3], agenda.words[at + 4], bitcast<f32>(agenda.words[at + 5]));
}

fn tokenAt(index: u32) -> Token {
  let at = agenda.questions * ${QUESTION_WORDS} + index * ${TOKEN_WORDS};
  return Token(agenda.words[at], agenda.words[at + 1], agenda.words[at + 2] - ${HEADER_WORDS});
}

fn pageOf(token: Token, position: u32) -> u32 {
  return agenda.words[token.table + position / PAGE];
}`;
