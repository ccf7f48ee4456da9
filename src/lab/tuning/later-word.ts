import { ruledOn, SIDES, type Row } from './row.ts';

// A row is a copy of a reply, and the person may go on to say something else about the original.
// The text finds the answer, so one that was rewritten in its row is left as it is.

/** The row once this text has a thumb up (true), a thumb down (false) or none. */
export function afterThumb(row: Row, text: string, good: boolean | null): Row {
  if (text === row.answer && good !== row.answerGood) {
    const rated = { ...row, answerGood: good };
    return good ? ruledOn(rated, false) : rated;
  }
  if (text !== row.improved || good === row.improvedGood) return row;
  const rated = { ...row, improvedGood: good };
  if (good === null) return { ...rated, betterBy: row.betterBy.filter((one) => one !== 'person') };
  return good && row.answerGood ? rated : ruledOn(rated, good);
}

/** The row once this text has been chosen over the other version. */
export function afterChoice(row: Row, text: string): Row {
  if (text === row.answer) return ruledOn(row, false);
  return text === row.improved && row.improvedGood !== false ? ruledOn(row, true) : row;
}

/** A row that is kept, with the thumbs of the same row as the chat gives it now. */
export function afterGathering(kept: Row, now: Row): Row {
  let row = kept;
  for (const side of SIDES) {
    const [text, good] = [now[side], now[`${side}Good`]];
    // No thumb says nothing against a verdict that was given in the row's editor.
    if (text !== null && good !== null) row = afterThumb(row, text, good);
  }
  return now.cutOff ? { ...row, cutOff: now.cutOff } : row;
}
