import { createAssistant, loadModel } from 'second-thought';

const [form, button, answer, status] = ['form', 'button', '#answer', '#status'].map((selector) =>
  document.querySelector(selector),
);
let assistant;

async function ask(name, content) {
  const onProgress = ({ phase, done, total }) => {
    status.textContent = total ? `${phase} ${Math.round((100 * done) / total)}%` : phase;
  };
  assistant ??= createAssistant({ model: await loadModel(name, { onProgress }) });
  form.model.disabled = true;

  const reply = assistant.reply([{ role: 'user', content }], { maxTokens: 128 });
  for await (const { type, stage } of reply) {
    status.textContent = `${stage.stage}…`;
    // The draft is shown as it is written, and reflection may then replace it.
    if (type === 'token' && stage.stage === 'draft') answer.textContent = stage.text;
  }
  const result = await reply;
  answer.textContent = result.answer;
  status.textContent = `${result.trace.outcome.kind}: ${result.trace.outcome.reason}`;
}

form.addEventListener('submit', async (event) => {
  event.preventDefault();
  button.disabled = true;
  await ask(form.model.value, form.question.value).catch((error) => {
    status.textContent = error.message;
  });
  button.disabled = false;
});
