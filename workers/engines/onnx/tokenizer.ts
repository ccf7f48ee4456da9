import { PreTrainedTokenizer } from '@huggingface/transformers';
import { Fault, messageOf } from '../../../src/reflection/fault.ts';
import type { Message, RenderOptions } from '../../../src/reflection/model.ts';
import { damaged, readJson, readText, type Folder } from './folder.ts';

// Invisible. `render` puts it inside any control token that a message spells out, and `encode`
// splits there, so that such text reaches the model as text and cannot open or close a turn.
const SEAM = '\u2060';

const SPEAKERS = { system: '', user: 'Question: ', assistant: 'Answer: ' };

export class Tokenizer {
  readonly endIds: ReadonlySet<number>;
  private readonly inner: PreTrainedTokenizer;
  private readonly anchor: number[];
  private readonly anchorLength: number;

  static async open(folder: Folder): Promise<Tokenizer> {
    const [definition, settings, generation, config, template] = await Promise.all([
      readJson(folder, 'tokenizer.json'),
      readJson(folder, 'tokenizer_config.json'),
      readJson(folder, 'generation_config.json'),
      readJson(folder, 'config.json'),
      readText(folder, 'chat_template.jinja'),
    ]);
    try {
      const chat_template = template ?? settings?.chat_template;
      const inner = new PreTrainedTokenizer(definition!, { ...settings, chat_template });
      const endIds = [generation?.eos_token_id, config?.eos_token_id, inner.eos_token_id].flat();
      return new Tokenizer(inner, endIds.filter(Number.isInteger) as number[]);
    } catch (error) {
      throw damaged('tokenizer.json', messageOf(error));
    }
  }

  private constructor(inner: PreTrainedTokenizer, endIds: number[]) {
    this.inner = inner;
    this.endIds = new Set(endIds);
    this.anchor = this.encode('a');
    this.anchorLength = inner.decode(this.anchor).length;
  }

  get canThink(): boolean {
    return JSON.stringify(this.inner.chat_template).includes('enable_thinking');
  }

  /** A base model has no end of turn, and would go on to invent the next question. */
  get chatStops(): string[] {
    return this.inner.chat_template ? [] : [`\n${SPEAKERS.user.trim()}`];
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
