// node reflect.mjs [MODEL] [QUESTION]
import { createAssistant, loadModel } from 'second-thought';

const [name = 'HuggingFaceTB/SmolLM2-360M-Instruct', content = 'What is 17 times 24?'] =
  process.argv.slice(2);

const model = await loadModel(name);
const assistant = createAssistant({ model });
const { answer, trace } = await assistant.reply([{ role: 'user', content }], { maxTokens: 128 });

console.log(answer);
console.log(`\n${trace.outcome.kind}: ${trace.outcome.reason}`);
await model.dispose();
