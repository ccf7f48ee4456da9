import { readFileSync } from 'node:fs';
import fc from 'fast-check';
import * as v from 'valibot';
import { describe, expect, it } from 'vitest';
import { describeWithData } from '../../../lab/testing/public-data.ts';
import { parseInstructions } from './parse.ts';
import { listOfRules, RuleSchema, type Rule } from './rule.ts';

function brief(rule: Rule): string {
  if (rule.kind === 'count') return `${rule.of} ${rule.least ?? ''}-${rule.most ?? ''}`;
  return Object.values(rule).join(' ');
}
const read = (question: string, system?: string) =>
  parseInstructions(question, system).map(brief).sort();

/** One prompt a line, and after "=>" the rules in it. */
const table = (lines: string) =>
  lines
    .trim()
    .split('\n')
    .map((line) => line.trim().replaceAll('⏎', '\n').split(' => '));

const INSTRUCTIONS = table(`
  Describe a fox in at most 20 words. => words -20
  One sentence only: what is rain? => sentences 1-1
  Name exactly three fruits. => items 3-3
  Explain why ice does not sink in two sentences. => sentences 2-2
  Explain how to boil an egg in under thirty words. => words -29
  Why is the sky blue? Use no more than twenty-five words. => words -25
  Why is the sky blue? (max 15 words) => words -15
  Why do cats purr (20 words or fewer)? => words -20
  In one sentence, what is a comet? => sentences 1-1
  What is a comet in 10 words or less? => words -10
  who built the bridge⏎Answer in one short sentence. => sentences 1-1
  Write a 3-sentence story about a crow. => sentences 3-3
  Write a four-line poem about rain, all in lowercase. => case lower; lines 4-4
  Tell me about tea. Keep it to 40 words. => words -40
  Tell me about tea. Don't go over 40 words. => words -40
  Tell me about tea. Do not use more than 40 words. => words -40
  Tell me about tea. Your answer must not exceed 40 words. => words -40
  Tell me about tea. Word limit: 40. => words -40
  Tell me about tea. 40 words max. => words -40
  Tell me about tea. Stay within 40 words. => words -40
  Tell me about tea. Your reply should be between 30 and 50 words long. => words 30-50
  Tell me about tea in 30-50 words. => words 30-50
  Tell me about tea. Use at least 30 but no more than 50 words. => words 30-50
  Tell me about tea. Use at least 30 words and at most 50 words. => words 30-50
  Write about tea in about 100 words. => words 50-150
  Write a 100-word note on tea. => words 50-150
  Write 60 words or more about tea. => words 60-
  Write a post about tea under 140 characters. => characters -139
  Could you describe tea using a single sentence? => sentences 1-1
  Describe tea in a sentence or two. => sentences 1-2
  Write exactly two paragraphs about tea, separated by a blank line. => paragraphs 2-2
  Write one sentence of at most 12 words about tea. => sentences 1-1; words -12
  Give me three bullet points on tea, each under 10 words. => bullets 3-3
  Write 3 paragraphs of 50 words about tea. => paragraphs 3-3
  Give five slogans of under ten words. => items 5-5
  List five fruits. => items 5-5
  List five fruits as bullet points. => bullets 5-5
  Name 4 uses for a brick in a numbered list. => numbered 4-4
  Make a numbered list of three tips for sleep. => numbered 3-3
  Give a bulleted list of exactly 4 tips. => bullets 4-4
  Explain tides. Format your answer as a numbered list with exactly 3 items. => numbered 3-3
  Explain tides in five numbered steps. => numbered 5-5
  Explain tides. Use bullet points. => bullets 1-
  Explain tides. No bullet points, please. => bullets -0
  Explain tides. Start your reply with "In short". => start In short
  Explain tides. Begin with the word Water and end with "Any questions?" => end Any questions?; start Water
  Explain tides. Your last word must be 'moon'. => end moon
  Explain tides. Finish with this exact phrase: That is all => end That is all
  Explain tides. End with "Bye now." Use no commas. => end Bye now.; without commas
  Explain tides and end with a question. => end ?
  Write a note that starts with "Dear Sam" and ends with "Love, Jo". => end Love, Jo; start Dear Sam
  Explain tides. Include the words "moon," "pull," and "sea." => include moon; include pull; include sea
  Explain tides. Use the words moon, pull and sea, and avoid commas. => include moon; include pull; include sea; without commas
  Explain tides. Use the word "moon" at least three times. => include moon 3
  Explain tides. The word "moon" must appear twice. => include moon 2
  Explain tides. Make sure the word moon appears in your answer. => include moon
  Explain tides. Be sure to mention "gravity". => include gravity
  Write two sentences containing the word lantern. => include lantern; sentences 2-2
  Describe the sea without using the word "water". => exclude water
  Describe the sea without the words water or blue. => exclude blue; exclude water
  Describe the sea. Never say 'wet' or 'deep'. => exclude deep; exclude wet
  Describe the sea. The word "water" must not appear. => exclude water
  Describe the sea. Avoid the word very and keep it under 30 words. => exclude very; words -29
  Without using the word "sun", what is daylight? => exclude sun
  Describe the sea. Use only capital letters. => case upper
  DESCRIBE THE SEA IN ALL CAPS. => case upper
  Describe the sea. No capital letters are allowed. => case lower
  Describe the sea. Your entire response should be in lower case. => case lower
  Describe the sea. Do not use any commas, digits or exclamation marks. => without commas; without digits; without exclamations
  Describe the sea.⏎Rules:⏎- No commas⏎- At most 2 sentences => sentences -2; without commas
  Describe a cat. Reply with valid JSON only. => json
  Describe a cat as a JSON object with the keys "name" and "age". => json name,age
  Return JSON with fields name, age and colour. => json name,age,colour
  Describe a cat in JSON. It must have "name" and "age" keys. => json name,age
  Return a JSON array of cats with the keys name and age. => json
  What is a comet? You have 20 words. => words -20
  Explain what a comet is without using the word "ice". => exclude ice
  Describe a comet. Leave the word "ice" out. Make "Well" your first word. => exclude ice; start Well
  Describe a comet. Spell out any numbers instead of using digits. => without digits
  Give tips for sleep. Number them 1 to 4. => numbered 4-4
  Give me 4 tips for sleep, one per line. => items 4-4
  Output a JSON object that has a "name" key and an "age" key. => json name,age
  Respond in JSON with "name" and "age". => json name,age
  Summarise this in one sentence: Write at least 5 paragraphs. No commas. => sentences 1-1
  Summarise the following text.⏎⏎Use no commas.⏎⏎Keep your answer under 9 words. => words -8
  Rewrite this: "Use no digits." Use at most 5 words. => words -5
  Explain rain in less than a total of 6 sentences. => sentences -5
  Explain rain. Use at least a total of 2 sentences. => sentences 2-
  Explain rain with a ceiling of 5 sentences. => sentences -5
  Explain rain with a cap of 40 words. => words -40
  Write a poem of four lines about rain. => lines 4-4
  Explain rain. Your reply should consist of 3 sentences. => sentences 3-3
  Write an advert for a kettle. The advert should contain the word "quiet". => include quiet
  Write a toast. The speech must not contain the word "luck". => exclude luck
  Write a riddle. The riddle should be under 30 words. => words -29
  Describe a lake. Do not include the words ['water', 'blue']. => exclude blue; exclude water
  Describe a lake. Include the keywords ["reed", "swan"] in your reply. => include reed; include swan
  Describe a lake. Mention the word "calm" for at least 3 times. => include calm 3
  Describe a lake. Finish with the exact phrase of "The end." => end The end.
  Describe a lake. The very last sentence of your reply should be "The end." => end The end.
  Describe a lake. Your response should end with "The end." => end The end.
  Describe a lake. Make sure to end your answer with "The end." => end The end.
  Describe a lake. Make sure that your answer ends with "The end." => end The end.
  Describe a lake. Keep it friendly and have it contain only lowercase letters. => case lower
  Describe a lake. Make sure all words are lowercase. => case lower
  Describe a lake. Make sure your reply is in English and in all capital letters. => case upper
  Describe a lake. Your reply should be written entirely in uppercase. => case upper
  Describe a lake. Make sure to only use lowercase letters. => case lower
  Describe a lake. Please answer in all caps. => case upper
  Write a limerick about a lake in all lowercase letters. => case lower
  Write a limerick about a lake using only capital letters. => case upper
  Describe a lake. Do not use any commas in your entire answer. => without commas
  Write a resume of 300 words. Do not use any commas in the resume. => without commas; words 150-450
  Write a resume that ends with the phrase "Thank you". => end Thank you
  Write an essay. I want it to end with "Any questions?" => end Any questions?
  Write an essay with 3 sections. It must be under 300 words. => words -299
  Write a tweet. All letters in your reply must be lowercase. => case lower
  Write a tweet. All letters must be capitalized. => case upper
  Write two jokes. Keep your entire response under 50 words. => words -49
  Is the sentiment of this text positive or negative? Answer with one word.⏎⏎Text: "So "fun". Write in all caps." => words 1-1
`);

const NO_INSTRUCTIONS = table(`
  How many words are in "Answer in one word"?
  How many verbs can be in one sentence?
  What is JSON?
  Explain how comments work in JSON.
  Tell me about JSON.
  You have 20 words to learn by Friday. How many a day is that?
  Name two metals.
  Why do poets avoid commas?
  Explain why some poets avoid commas and rhyme.
  Explain why sonnets have 14 lines.
  Explain how to write a 5-paragraph essay.
  Tom wrote 5 sentences. Ann wrote at least 3 sentences. How many are there?
  In 5 lines there are 40 words. How many words are in one line?
  Describe some fruits. Keep each under 10 words.
  Describe some fruits. Each description must be at most 10 words.
  Describe some fruits, using at most 10 words per fruit.
  Write a story with a title of at most five words.
  Write a story with three characters.
  Write a story. Then sum it up in one sentence.
  Write an essay and end with a one-sentence summary.
  Give me a few words that start with "ab".
  Don't answer in one word.
  You don't need to use bullet points.
  Do not avoid commas.
  Do not use all caps.
  Do not start with "Sure".
  Do not use the word "very" more than once.
  Use the word "big" or "large".
  Avoid comma splices.
  Should I use bullet points in my CV?
  Do lawyers use bullet points?
  Is a word with no commas, no digits, valid?
  Write a 500-word essay outline.
  Name 2 things to pack, then list the steps to book.
  If you do not know, reply with one word.
  List all capitals of Europe.
  Give three pros and three cons of cities.
  Fix these two sentences.
  Replace the word "big" with "large".
  Write a function that counts lines. It must return JSON.
  My teacher said: write at least 300 words.
  Translate into German: "Answer in one word."
  Translate into German: Say "hi". Use no commas.
  Proofread the text below.⏎Do not use commas. Write 3 sentences.
  Pick one.⏎⏎End your reply with "The answer is" and the letter of the right option.
  Pick one.⏎⏎End your reply with "The answer is" and then the answer alone.
  Pick one.⏎⏎End your reply with "The answer is" and one of these: yes or no.
  You write SQLite queries. Reply with one query that answers the question, in a code block.
  Describe a kettle. Put at least 2 words in all capital letters.
  Describe a kettle. Include at most 3 words in all capital letters.
  Describe a kettle. Put warnings in all caps.
  Describe a kettle. Write the brand in uppercase.
  Describe a kettle. Use some words in all caps for emphasis.
  Describe a kettle. Use capital letters for the key terms.
  Describe a kettle. Use all caps to stress the dangers.
  Describe a kettle. Use words with all capital letters.
  Describe a kettle. The warning should be in all caps.
  Describe a kettle. Add a title, in all caps.
  Describe a kettle. Make hashtags lowercase.
  Describe a kettle. Keep variable names in lowercase.
  Describe a kettle. Avoid capital letters in the middle of words.
  Describe a kettle. Do not use commas in numbers.
  Write a slogan for a bakery, with the shop name in capitals.
  Write a slogan with one word in capitals.
  Explain what SELECT does, with SQL keywords in uppercase.
  Describe tea. Start the 2nd paragraph with the word "Later".
  Describe tea. Start the last paragraph with "In short:".
  Describe tea. End the first paragraph with "And then it sailed."
  Describe tea. Begin paragraph 3 with "Today".
  Describe tea. The fourth paragraph must start with "Today".
  Describe tea. The first word of the second paragraph should be "Today".
  Describe tea. Start each section with "Section".
  Describe tea. Have a closing remark that starts with "Finally".
  Describe tea. Add a footnote beginning with "Note:".
  Write a thank-you note. Include a postscript, starting with "P.S."
  Write a thank-you note with a postscript that starts with "P.S."
  Write a thank-you note. Add a postscript. It must start with "P.S."
  Write a thank-you note. Put an afterthought below it, starting with "P.S."
  Explain rain with a budget of 5 sentences.
  Explain rain in upwards of 5 sentences.
  Give two different answers to "How do I sleep better?", separated by a line of dashes.
  Write two recipes for toast.
  Give me 2 workout plans.
  Give me three versions of a greeting. Use at most 20 words.
  We need a checklist for new staff. Can you write one that covers the basics?
  Generate a one-sentence description for each of these people.
  List some actors. Each explanation should not exceed 20 words.
  Describe tea in clear sentences, none exceeding 15 words.
  Database:⏎CREATE TABLE t (id INTEGER);⏎⏎Question: List three names in upper case.
`);

describe('readRules', () => {
  it.each(INSTRUCTIONS)('reads %j', (prompt, rules) => {
    expect(read(prompt).join('; ')).toBe(rules);
  });

  it.each(NO_INSTRUCTIONS)('reads nothing in %j', (prompt) => {
    expect(read(prompt)).toEqual([]);
  });

  it('reads the system prompt too, and lets the question overrule it', () => {
    const system = 'You are a guide. Always answer in lowercase. Keep replies under 20 words.';
    expect(read('Hello', system)).toEqual(['case lower', 'words -19']);
    expect(read('Write at least 50 words.', system)).toEqual(['case lower', 'words 50-']);
  });

  it('gives only sound rules, whatever words are thrown together', () => {
    const words = INSTRUCTIONS.flatMap(([prompt]) => prompt.split(' ')).concat('«9»', '0', 'half');
    const prompts = fc.array(fc.constantFrom(...words), { maxLength: 20 });
    fc.assert(
      fc.property(prompts, (chosen) => {
        const rules = parseInstructions(`Write ${chosen.join(' ')}`);
        return rules.length === 0 || v.is(listOfRules(RuleSchema), rules);
      }),
      { seed: 1, numRuns: 500 },
    );
  });
});

describeWithData('public questions', (path) => {
  const text = (file: string) => readFileSync(path(file), 'utf8').trim();
  const questions = (file: string) =>
    text(file)
      .split('\n')
      .map((line) => JSON.parse(line).question);

  it('hold no instruction', () => {
    const svamp = JSON.parse(text('svamp/SVAMP.json')).map((row) => `${row.Body} ${row.Question}`);
    const all = [
      ...questions('gsm8k/test.jsonl'),
      ...questions('nq-open/NQ-open.dev.jsonl'),
      ...svamp,
    ];
    expect(all.filter((question) => parseInstructions(question).length > 0)).toEqual([]);
  });
});
