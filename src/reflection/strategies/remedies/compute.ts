// Has the model write a program without seeing its draft, and holds the answer to what that prints.
import { supports } from '../../../engine/external/openai/reference.ts';
import { isOfForm } from '../../checks/check.ts';
import { languageNameOf } from '../../checks/language.ts';
import type { Session } from '../../session.ts';
import type { Step } from '../../step.ts';
import type { Candidate, Opinion } from '../../strategy.ts';
import { finalNumber, plainAnswer } from '../../text/final-number.ts';
import { withoutFence } from '../../text/markup.ts';
import { valuesIn } from '../../text/numbers.ts';
import { agreementOf, tidyResult, type Agreement, type Printed } from '../../text/result.ts';
import { fullText, isComplete, type Stage } from '../../trace.ts';
import { earlierTurnsOf, triageStep } from '../../triage.ts';

export interface Computation extends Printed {
  /** The stages in which the model wrote the program, and in which the sandbox ran it. */
  program: Stage;
  output: Stage;
  /** Numbers in the program that nobody gave it, such as an exchange rate or a year of birth. */
  assumed: number[];
}

const OPENING = 'calculation\n';
const RETRY = 'Write a program without this error.';
const MAX_PROGRAM_TOKENS = 256;
const MAX_RESULT_LENGTH = 400;
const MAX_SENTENCE_TOKENS = 64;
const USE_RESULT = {
  alone: 'Tell me this in one full sentence, with its unit and no working.',
  inWriting: 'Use this in your reply, and show no working.',
};

// These three were chosen on everyday requests and GSM8K problems that are not reported on.
const MIN_LOGPROB = -7;
/** Two results this close come from one plan, and a slip in the model's arithmetic. */
const MAX_SLIP = 0.03;
/** A request this short asks for a calculation, and does not hide one in a story. */
const MAX_DIRECT_LENGTH = 120;
/** Calendars, counting, sorting and powers, at which a model fails however it reasons. */
const BEYOND_A_MODEL =
  /\b(?:date|datetime|timedelta|strptime|sorted|sort|count|len|sqrt|median|stdev)\(|\*\*/;

const COMMENT = /#.*/g;
const LITERAL = /(?<![\w.])\d+(?:\.\d+)?/g;
const STRING = /(["'])(.*?)\1/g;
/** Anything beyond naming a value and printing it. */
const WORK = /[-+*/%<>]|\b(?!print\b)\w+\(/;
/** Months, days and small counts are often written as words, in any language. */
const MAX_SMALL_NUMBER = 12;
const CONSTANTS = [
  // The clock, the calendar and the scales.
  [
    14, 15, 16, 24, 25, 26, 28, 30, 31, 32, 50, 52, 60, 90, 100, 180, 360, 365, 366, 1440, 3600,
    86_400,
  ],
  [0.75, 1000, 1024, 1760, 2000, 5280, 10_000, 1e6, 1e9, 1.8, 273.15, Math.PI],
  // Imperial units in metric ones: length, area, mass, volume and energy.
  [
    2.54, 0.0254, 25.4, 30.48, 0.3048, 0.9144, 1.609344, 1609.344, 1.852, 0.092903, 4046.86,
    0.404686,
  ],
  [
    28.3495, 453.592, 0.453592, 6.35029, 29.5735, 236.588, 240, 0.473176, 0.568261, 3.78541,
    4.54609,
  ],
  [4.184],
].flat();

/** Null if the model gave no program that works on the request and prints one result. */
export async function compute(session: Session, parent: Stage): Promise<Computation | null> {
  const { messages, template } = triageStep(session);
  let ran = await writeAndRun(session, { messages, template, parent });
  const feedback = ran && session.trace.topic === 'calculation' && feedbackOn(session, ran.output);
  if (feedback) {
    const parent = ran!.output;
    const again = session.followUp(OPENING + parent.input, feedback, messages);
    ran = await writeAndRun(session, { messages: again, template: template + RETRY, parent });
    if (ran && dropsNumbers(session, parent.input, ran.output.input)) return null;
  }
  if (!ran) return null;
  const { program, output } = ran;
  const code = output.input;
  const text = tidyResult(output.text);
  // Several lines are several results, and nothing says which of them was asked for.
  if (!isComplete(output) || !text || text.includes('\n') || text.length > MAX_RESULT_LENGTH)
    return null;
  if (/^(?:None|True|False|nan|inf)$|^<|^datetime\./.test(text)) return null;
  const isRounded = /\bround\(/.test(code) && /^-?\d+$/.test(output.text);
  return { program, output, text, isRounded, assumed: assumptionsOf(session, code) };
}

/** What a second program needs to know, or null if the first needs no second. */
function feedbackOn(session: Session, { input, text, endReason }: Stage): string | null {
  if (endReason === 'failed') return `${text}\n${RETRY}`;
  // A model takes the last year that it read about for this one.
  const years = assumptionsOf(session, input).filter((year) => input.includes(`(${year}, `));
  const today = tidyResult(session.now.slice(0, 10));
  return years.length > 0 ? `Today is ${today}, not in ${years[0]}. ${RETRY}` : null;
}

/** A second program that leaves out numbers of the request has a new plan, and is no correction. */
function dropsNumbers(session: Session, first: string, second: string): boolean {
  const [given, before, after] = [session.question, first, second].map((text) =>
    (text.replace(COMMENT, '').match(/\d+/g) ?? []).map(Number),
  );
  return given.some((value) => before.includes(value) && !after.includes(value));
}

function assumptionsOf(session: Session, code: string): number[] {
  const year = parseInt(session.now);
  return assumedIn(code, `${requestOf(session)}\n${year} ${year + 1}`);
}

async function writeAndRun(
  session: Session,
  step: Omit<Step, 'stage'>,
): Promise<Pick<Computation, 'program' | 'output'> | null> {
  const program = await session.generate({
    ...step,
    stage: 'program',
    after: supports(session.generator.info, 'prefill') ? OPENING : undefined,
    maxTokens: MAX_PROGRAM_TOKENS,
    stopOnLoop: true,
  });
  const code = withoutFence(program.text.replace(OPENING, '').trim()).trim();
  const works = WORK.test(code.replace(COMMENT, '').replace(STRING, ''));
  return isComplete(program) && works
    ? { program, output: await session.runProgram(program, code) }
    : null;
}

function requestOf(session: Session): string {
  return [...earlierTurnsOf(session).map(({ content }) => content), session.question].join('\n');
}

/** The program's numbers that are neither in the request nor common knowledge. */
export function assumedIn(code: string, request: string): number[] {
  // A time or a date is several numbers, and a decimal comma is part of one.
  const given = [...valuesIn(plainAnswer(request)), ...(request.match(/\d+/g) ?? []).map(Number)];
  const shares = given.flatMap((value) => [value / 100, 1 + value / 100, 1 - value / 100]);
  const isNear = (a: number, b: number, gap: number): boolean =>
    Math.abs(a - b) <= gap * Math.abs(b);
  const isKnown = (value: number): boolean =>
    [...given, ...shares].some((each) => isNear(value, each, 1e-9)) ||
    (Number.isInteger(value)
      ? value <= MAX_SMALL_NUMBER || CONSTANTS.includes(value)
      : [2, 3, 4, ...CONSTANTS].some(
          (each) => isNear(value, each, 0.003) || isNear(value, 1 / each, 0.003),
        ));
  const literals = code.replace(COMMENT, '').replace(STRING, '').match(LITERAL) ?? [];
  return [...new Set(literals.map(Number))].filter((value) => !isKnown(value));
}

export function agreementWith(session: Session, version: Stage, result: Computation): Agreement {
  return isComplete(version)
    ? agreementOf(fullText(version), result, requestOf(session))
    : 'differs';
}

/** Whether a program that differs from a version is any evidence against it. */
export function disputes(result: Computation, version: Stage): boolean {
  const logprob = result.program.tokens.reduce((sum, token) => sum + token.logprob, 0);
  // A program that recalls another exchange rate than the draft is no better informed.
  const stated = valuesIn(plainAnswer(fullText(version)));
  return logprob > MIN_LOGPROB && result.assumed.every((value) => stated.includes(value));
}

/**
 * Whether the program wins a dispute. It calculates better than the model, but for a story problem
 * it has the worse plan, since it is written with no reasoning.
 */
export function isLikelier(session: Session, result: Computation, version: Stage): boolean {
  const final = finalNumber(fullText(version), requestOf(session))?.value ?? NaN;
  const value = Number(result.text);
  const isCount = Number.isInteger(final) && Number.isInteger(value) && Math.abs(value) < 100;
  if (isComplete(version) && !isCount && Math.abs(final - value) <= MAX_SLIP * Math.abs(value))
    return true;
  if (BEYOND_A_MODEL.test(result.output.input)) return true;
  return (
    session.question.length <= MAX_DIRECT_LENGTH &&
    agreementWith(session, version, result) !== 'mentions'
  );
}

/** Writes the answer again around the program's result. */
export async function answerWith(
  session: Session,
  { version }: Candidate,
  result: Computation,
): Promise<Opinion> {
  const step = { stage: 'revise', parent: result.output } as const;
  // Given room, a model works the sum again, and then argues with the result.
  const isAlone = session.kind !== 'open';
  const template = USE_RESULT[isAlone ? 'alone' : 'inWriting'];
  const language = (await languageNameOf(session.question)) ?? 'English';
  const inLanguage = language === 'English' ? '' : ` Write in ${language}.`;
  const room = Math.min(MAX_SENTENCE_TOKENS + result.text.length, session.settings.maxTokens);
  let answer = await session.generate({
    ...step,
    messages: session.withNote(`The answer is ${result.text}. ${template}${inLanguage}`),
    template,
    stopOnLoop: true,
    ...(isAlone && { maxTokens: room }),
  });
  const isSound = (await session.findingsIn(answer)).every(isOfForm);
  if (!isSound || agreementWith(session, answer, result) !== 'agrees') {
    answer = await session.generate({ ...step, insert: result.text, skipGeneration: true });
  }
  const agrees = agreementWith(session, version, result) === 'agrees';
  const reason = `A program gives ${result.text}${agrees ? ', as the draft does, but the draft’s working has a fault' : ', and the draft does not'}.`;
  const evidence = result.assumed.length > 0 ? undefined : agrees ? 'agreed' : 'computed';
  return { version: answer, parent: answer, verdict: 'overruled', reason, evidence };
}
