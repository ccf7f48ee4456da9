"""Writes ../fixtures/pytorch.json: IFD, r-IFD and loss by float32 PyTorch. Needs torch and transformers."""

import json
import math
from pathlib import Path

import torch
import transformers

MODEL = "HuggingFaceTB/SmolLM2-135M-Instruct"
GUESS = "Here is an answer. Guess the instruction that it was written for."
CASES = [
    (["What is the capital of France?"], "The capital of France is Paris."),
    (["What is the capital of France?"], "Bananas grow in warm places."),
    (["Describe tea in lower case, with no commas."], "tea is a hot drink\nmade from dried leaves 🍵"),
    (["I have 6 boxes of 7 pens.", "That is a lot of pens.", "How many is it?"], "6 × 7 = 42 pens."),
]

# AutoTokenizer drops the step of tokenizer.json that parts digits, and so splits "\n\n6" another way.
tokenizer = transformers.PreTrainedTokenizerFast.from_pretrained(MODEL)
model = transformers.AutoModelForCausalLM.from_pretrained(MODEL, dtype=torch.float32)


def loss(context, text, skipped):
    """The mean over the tokens of `text` but the first `skipped`, as the model's own loss gives it."""
    before = tokenizer.apply_chat_template(context, add_generation_prompt=True, tokenize=False) if context else ""
    prefix, own = (tokenizer(part, add_special_tokens=False).input_ids for part in (before, text))
    labels = [-100] * (len(prefix) + skipped) + own[skipped:]
    with torch.no_grad():
        return model(torch.tensor([prefix + own]), labels=torch.tensor([labels])).loss.item()


def ratio(context, text):
    return math.exp(loss(context, text, 1)) / math.exp(loss(None, text, 1))


cases = []
for turns, answer in CASES:
    prompt = [{"role": ("user", "assistant")[at % 2], "content": text} for at, text in enumerate(turns)]
    guessing = [{"role": "user", "content": f"{GUESS}\n\n{answer}"}]
    figures = {"ifd": ratio(prompt, answer), "reverseIfd": ratio(guessing, turns[-1]), "loss": loss(prompt, answer, 0)}
    cases.append({"prompt": prompt, "answer": answer, **figures})

made = {"model": MODEL, "torch": torch.__version__, "transformers": transformers.__version__, "cases": cases}
(Path(__file__).parent.parent / "fixtures/pytorch.json").write_text(json.dumps(made) + "\n")
