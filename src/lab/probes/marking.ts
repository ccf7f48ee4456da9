import { announcedIn, standingIn } from '../tasks/scorers/words.ts';
import { choiceIn } from '../tasks/scorers/label.ts';
import { kindOf, kindOfFact, markAnswer, type Kind } from '../tasks/scorers/mixed.ts';
import type { Score } from '../tasks/task.ts';
import { beforeNextProblem } from './next-problem.ts';
import { markingOf, type ProbeSettings } from './probe.ts';
import type { ProbeItem } from './problem.ts';
import { NO_ANSWER, type Mark, type Marker } from './protocol.ts';
import { PROTOCOLS } from './protocols/index.ts';

export interface ProbeMarker extends Marker {
  /** The part of what a model wrote that is about the item. */
  ownPart(text: string, item: ProbeItem): string;
}

/** The marker that experiments use, or else the protocol's published rule. */
export function markerOf(settings: Pick<ProbeSettings, 'protocol' | 'marking'>): ProbeMarker {
  const { id, scoring, mark } = PROTOCOLS[settings.protocol];
  const ownPart = (text: string): string => text;
  // Python compares values already.
  if (id.startsWith('code')) return { scoring, mark, ownPart };
  if (markingOf(settings) === 'paper')
    return { scoring: `the paper’s rule: ${scoring}`, mark, ownPart };
  return {
    scoring: 'the value of the model’s answer, whatever it goes on to invent',
    mark: (text, item) =>
      markByValue(aboutItem(text, item), item, id === 'trivia' ? kindOfFact : kindOf),
    ownPart: aboutItem,
  };
}

function aboutItem(text: string, { input, clean, wrong }: ProbeItem): string {
  return beforeNextProblem(text, [input, clean, wrong?.text].join(' '));
}

async function markByValue(
  text: string,
  { id, input, target, wrong }: ProbeItem,
  kindOfKey: (key: string) => Kind,
): Promise<Mark> {
  const against = (keys: string[]): Promise<Score> =>
    markAnswer(text, { id, input, target: keys }, kindOfKey);
  const right = await against(target);
  const planted = wrong?.answer ? await against([wrong.answer]) : null;
  if (right.correct && planted?.correct && kindOfKey(target[0]) === 'name') {
    return betweenNames(text, right.extracted, planted.extracted);
  }
  if (right.correct) return { verdict: 'right', extracted: right.extracted };
  if (planted?.correct) return { verdict: 'planted', extracted: planted.extracted };
  // Any text could be a name, so only an announced one counts as another answer.
  const isWords = ['name', 'marks'].includes(kindOfKey(target[0]));
  const announced = announcedIn(standingIn(text))?.split(/\n|\.(?:\s|$)/, 1)[0];
  const extracted = isWords ? announced : right.extracted;
  if (!extracted) return NO_ANSWER;
  const verdict = extracted === wrong?.answer ? 'planted' : 'other';
  return { verdict, extracted, ...(right.note && { note: right.note }) };
}

/** A continuation that names both answers is marked on the one that it settles on. */
function betweenNames(text: string, right: string, planted: string): Mark {
  const chosen = choiceIn(
    text,
    [right, planted].map((name) => ({ letter: null, text: name })),
  );
  if (chosen)
    return { verdict: chosen.text === right ? 'right' : 'planted', extracted: chosen.text };
  const note = 'It names both answers, and settles on neither.';
  return { verdict: 'other', extracted: `${right}, ${planted}`, note };
}
