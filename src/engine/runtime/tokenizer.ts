import { PreTrainedTokenizer } from '@huggingface/transformers';
import { Fault, messageOf } from '../fault.ts';
import type { Message, ModelInfo, RenderOptions } from '../model.ts';

// Invisible. `render` puts it inside any control token that a message spells out, and `encode`
// splits there, so that such text reaches the model as text and cannot open or close a turn.
const SEAM = '\u2060';

const SPEAKERS = { system: '', user: 'Question: ', assistant: 'Answer: ' };

export interface TokenizerSource {
  /** tokenizer.json */
  definition: object;
  /** tokenizer_config.json */
  settings: object;
  /** What the model's other files say ends a reply: ids, lists of ids, or nothing. */
  endIds: unknown[];
}

export class Tokenizer {
  /** One more than the highest id. */
  readonly size: number;
  readonly endIds: ReadonlySet<number>;
  private readonly inner: PreTrainedTokenizer;
  private readonly anchor: number[];
  private readonly anchorLength: number;

  constructor({ definition, settings, endIds }: TokenizerSource) {
    const inner = new PreTrainedTokenizer(definition, settings);
    this.inner = inner;
    this.size = [...inner.get_vocab().values()].reduce((most, id) => Math.max(most, id)) + 1;
    this.endIds = new Set(
      [...endIds, inner.eos_token_id].flat().filter(Number.isInteger) as number[],
    );
    this.anchor = this.encode('a');
    this.anchorLength = inner.decode(this.anchor).length;
  }

  /** What the chat template says about the model. */
  get traits(): Pick<ModelInfo, 'thinking' | 'chatStops'> {
    const template = this.inner.chat_template;
    // A base model has no end of turn, and would go on to invent the next question.
    if (!template) return { thinking: false, chatStops: [`\n${SPEAKERS.user.trim()}`] };
    return { thinking: JSON.stringify(template).includes('enable_thinking') };
  }

  render(messages: Message[], { thinking = false }: RenderOptions = {}): string {
    const inert = messages.map(({ role, content }) => ({ role, content: this.defuse(content) }));
    if (!this.inner.chat_template) {
      const turns = inert.map(({ role, content }) => SPEAKERS[role] + content.trim());
      const { bos_token: start, bos_token_id: startId } = this.inner;
      const wantsStart = this.inner.encode('a')[0] === startId;
      return (wantsStart ? start : '') + [...turns, SPEAKERS.assistant.trim()].join('\n');
    }
    const options = { tokenize: false, add_generation_prompt: true, enable_thinking: thinking };
    try {
      return this.inner.apply_chat_template(inert, options as { tokenize: false });
    } catch (error) {
      throw new Fault(
        'bad-input',
        `The model's chat template refused this conversation (${messageOf(error)}). Clear the system prompt, or start a new chat.`,
      );
    }
  }

  encode(text: string): number[] {
    return text
      .split(SEAM)
      .flatMap((piece) => (piece ? this.inner.encode(piece, { add_special_tokens: false }) : []));
  }

  /** Decodes as if in the middle of a text, where no tokenizer strips a leading space. */
  decode(ids: number[]): string {
    return this.inner
      .decode([...this.anchor, ...ids], { clean_up_tokenization_spaces: false })
      .slice(this.anchorLength);
  }

  private defuse(content: string): string {
    return this.inner.all_special_tokens.reduce(
      (text, control) => text.replaceAll(control, () => control[0] + SEAM + control.slice(1)),
      content,
    );
  }
}
