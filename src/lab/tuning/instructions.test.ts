import { describe, expect, it } from 'vitest';
import { instructionsIn, readInstructionTable } from './instructions.ts';
import { asking } from './testing/made-up-rows.ts';

const file = (name, text) => ({ name, bytes: new TextEncoder().encode(text) });

describe('a file of instructions', () => {
  const read = async (name, text, choices = {}) =>
    instructionsIn(await readInstructionTable(file(name, text)), choices, null);
  const BOTH = ['Name a fish, then a bird.', 'Say "hi", twice.'];

  it.each([
    ['a.txt', `\ufeff${BOTH[0]}\r\n\r\n${BOTH[1]}\r\n${BOTH[0]}`],
    ['a.txt', `\`\`\`text\n1. ${BOTH[0]}\n2) ${BOTH[1]}\n\`\`\`\n`],
    ['a.md', `# Animals\n\n- ${BOTH[0]}\n\n---\n## Manners\n* ${BOTH[1]}`],
    ['a.csv', `\`\`\`csv\nprompt;topic\n${BOTH[0]};x\n"Say ""hi"", twice.";y\n\`\`\``],
    ['a.csv', `Instruction\n"${BOTH[0]}"\n"Say ""hi"", twice."\n`],
    ['a.csv', `My list\n\nPROMPTS\n${BOTH.join('\n')}`],
    ['a.csv', `No;Instructions\n1;${BOTH[0]}\n2;"Say ""hi"", twice."`],
    ['a.jsonl', BOTH.map((text) => JSON.stringify({ messages: asking(text) })).join('\n')],
    ['a.json', JSON.stringify(BOTH.map((prompt) => ({ prompt })))],
  ])('needs no answers: %s %#', async (name, text) => {
    const { instructions, problems } = await read(name, text);
    expect([instructions.map(({ prompt }) => prompt), problems]).toEqual([BOTH.map(asking), []]);
  });

  it('keeps a number that begins only some of its lines', async () => {
    const { instructions } = await read('a.txt', '1066. What happened?\nSing.');
    expect(instructions[0].prompt).toEqual(asking('1066. What happened?'));
  });

  it('may have right answers for some rows, and names a row with no instruction', async () => {
    const { instructions, problems } = await read(
      'a.csv',
      'question,answer\n2+2?,4\nSing.,\n,5\n3+3?,6',
    );
    expect(instructions.map(({ known }) => known?.item.target)).toEqual(['4', '6', undefined]);
    expect(problems).toEqual([expect.stringContaining('line 4')]);
  });

  it("takes Alpaca's outputs as answers to improve on, unless told otherwise", async () => {
    const text = JSON.stringify([
      { instruction: 'Shorten this.', input: 'Very big', output: 'Big' },
    ]);
    const [first] = (await read('a.json', text)).instructions;
    expect(first).toMatchObject({ prompt: asking('Shorten this.\n\nVery big'), draft: 'Big' });
    const [marked] = (await read('a.json', text, { answers: 'targets' })).instructions;
    expect([marked.draft, marked.known.item.target]).toEqual([undefined, 'Big']);
  });

  it('says what to do where it has no instructions, or no header', async () => {
    await expect(read('a.txt', '\n')).rejects.toThrow('Write one on each line');
    await expect(read('a.csv', 'Name a fish.\nSing.')).rejects.toThrow(
      'save plain lines as a .txt',
    );
  });
});
