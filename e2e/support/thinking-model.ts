import { tinyModel, type Files } from '../../src/engine/testing/tiny-model.ts';

// Like SmolLM3's, it closes an empty thought when thinking is off, and opens none when it is on.
const TEMPLATE =
  "{% for m in messages %}<|im_start|>{{ m['role'] }}\n{{ m['content'] }}<|im_end|>\n{% endfor %}" +
  '<|im_start|>assistant\n{% if not enable_thinking %}<think>\n\n</think>\n{% endif %}';

/** The tiny model, with a thinking mode in its chat template. */
export function tinyThinkingModel(): Files {
  const files = tinyModel();
  const settings = JSON.parse(new TextDecoder().decode(files['tokenizer_config.json']));
  const changed = JSON.stringify({ ...settings, chat_template: TEMPLATE });
  return { ...files, 'tokenizer_config.json': new TextEncoder().encode(changed) };
}
