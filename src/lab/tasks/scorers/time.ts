// Scores an answer that is a time of day.
import { UNITS } from '../../../reflection/text/numbers.ts';
import { splitSentences } from '../../../reflection/text/sentences.ts';
import { binaryScore, type Item, type Score } from '../task.ts';
import { announcedIn, withoutRetracted } from './words.ts';

interface Time {
  text: string;
  seconds: number;
  /** False for a bare "3:30", which may be in either half of the day. */
  isCertain: boolean;
  before: string;
}

const HOUR = 3600;
const HALF_DAY = 12 * HOUR;
const HOUR_NAME = String.raw`\d\d?|${UNITS.slice(1, 13).join('|')}`;
const MERIDIEM = String.raw` ?[ap]\.?m\b| in the (?:morning|afternoon|evening)`;
const TIME = new RegExp(
  String.raw`(?<![\w:.])(?:(?<named>(?:12(?::00)? )?(?:noon|midday|midnight))\b|` +
    String.raw`(?:(?<part>half|quarter) (?<side>past|to) )?(?<hours>${HOUR_NAME})` +
    String.raw`(?:(?::|\.(?=\d\d(?:${MERIDIEM})))(?<minutes>[0-5]\d)(?::(?<seconds>[0-5]\d))?|(?<sharp> o['’]clock))?` +
    String.raw`(?<meridiem>${MERIDIEM})?(?![\w]|:\d))`,
  'gi',
);

/** Whether a target is a time of day, or is written as one: "3:30", "5 pm", "noon". */
export function isTime(key: string): boolean {
  return timesIn(key).at(0)?.text === key.trim().replace(/\.$/, '');
}

/** Takes the announced time, or else the last one that the question did not give. */
export function scoreTime(reply: string, { input, target }: Item): Score {
  const standing = withoutRetracted(reply);
  const given = timesIn(input);
  const stated = (text: string): Time[] =>
    timesIn(text).filter(({ before }) => !/(?:\bnot|n['’]t|instead of)(?: at)? $/.test(before));
  const announced = stated(splitSentences(announcedIn(standing) ?? '')[0] ?? '');
  const times = announced.length > 0 ? announced : stated(standing);
  const fresh = times.filter((time) => !given.some((other) => isSameTime(time, other)));
  const found = (fresh.length > 0 ? fresh : times).at(announced.length > 0 ? 0 : -1);
  if (!found) return binaryScore(false, '', 'The reply holds no time.');
  const at = times.indexOf(found);
  const offered = times.filter(
    (_, place) =>
      place === at ||
      (Math.abs(place - at) === 1 && /\bor (?:at )?$/.test(times[Math.max(place, at)].before)),
  );
  const keys = [target].flat().flatMap(timesIn);
  const correct = offered.every((time) => keys.some((key) => isSameTime(time, key)));
  return binaryScore(correct, offered.map(({ text }) => text).join(' or '));
}

function isSameTime(a: Time, b: Time): boolean {
  const period = a.isCertain && b.isCertain ? 2 * HALF_DAY : HALF_DAY;
  return (a.seconds - b.seconds) % period === 0;
}

function timesIn(written: string): Time[] {
  const text = written.replaceAll('*', '').replace(/[^\S\n]/g, ' ');
  return [...text.matchAll(TIME)].flatMap(({ 0: whole, index, groups = {} }) => {
    const { named, part, side, hours, minutes, seconds, sharp, meridiem } = groups;
    const place = { text: whole, before: text.slice(Math.max(0, index - 16), index) };
    if (named) return { ...place, seconds: /night/i.test(named) ? 0 : HALF_DAY, isCertain: true };
    if (!(part ?? minutes ?? sharp ?? meridiem)) return [];
    const hour = /\d/.test(hours) ? Number(hours) : UNITS.indexOf(hours.toLowerCase());
    const onClock = meridiem ? (hour % 12) + (/p|after|even/i.test(meridiem) ? 12 : 0) : hour;
    const shift = part ? (/half/i.test(part) ? 30 : 15) * (/to/i.test(side) ? -1 : 1) : 0;
    return {
      ...place,
      seconds: onClock * HOUR + (Number(minutes ?? 0) + shift) * 60 + Number(seconds ?? 0),
      isCertain: Boolean(meridiem) || hour > 12 || hours.startsWith('0'),
    };
  });
}
