"""Trains a LoRA adapter on any export of Second Thought: see tuning.md.

    python train_lora.py EXPORT.jsonl BASE_MODEL OUT_FOLDER [any option of TRL's config]
"""

import re
import sys

import torch
import trl
from datasets import load_dataset
from peft import LoraConfig
from transformers import AutoModelForCausalLM, HfArgumentParser, PreTrainedTokenizerFast, set_seed


def holds_answer(completions, answers, **_):
    """GRPO's reward: a right answer stands whole in the reply, so 4 is not found in 14 or 4.5."""
    patterns = [rf"(?<![\w.-])({'|'.join(map(re.escape, right))})(?!\w|\.\d)" for right in answers]
    replies = [turns[-1]["content"] for turns in completions]
    return [float(bool(re.search(one, reply, re.I))) for one, reply in zip(patterns, replies)]


# The app answers with thinking off unless told otherwise, and the exports hold no thoughts.
# TRL would leave it on. "thinking" is Granite's name for the switch.
NO_THINKING = {"enable_thinking": False, "thinking": False}
# The app's own limit on an answer.
MAX_ANSWER_TOKENS = 512

NO_SHORT_ANSWER = {"constraints", "sql", "translation", "none"}

# The first of these columns that an export has tells its kind.
METHODS = {
    "chosen": (trl.DPOTrainer, trl.DPOConfig, "5e-5", {}),
    "label": (trl.KTOTrainer, trl.KTOConfig, "5e-5", {}),
    "answer": (trl.GRPOTrainer, trl.GRPOConfig, "2e-5", {"reward_funcs": holds_answer}),
    "completion": (trl.SFTTrainer, trl.SFTConfig, "5e-4", {}),
}


def train(export, base, out, *options):
    data = load_dataset("json", data_files=export, split="train")
    trainer_class, config_class, rate, extra = next(
        method for column, method in METHODS.items() if column in data.column_names
    )
    if "scorer" in data.column_names and (unfit := set(data["scorer"]) & NO_SHORT_ANSWER):
        print(f"holds_answer cannot reward rows whose scorer is {' or '.join(unfit)}. Write your own.", file=sys.stderr)
    has_gpu = torch.cuda.is_available()
    usual = (
        f"--learning_rate {rate} --num_train_epochs 2 "
        # Answers differ so much in length that a larger pass would be mostly padding.
        "--per_device_train_batch_size 2 --gradient_accumulation_steps 4 "
        f"--bf16 {has_gpu and torch.cuda.is_bf16_supported()} --gradient_checkpointing {has_gpu} "
        "--save_strategy no --report_to none"
    )
    if trainer_class is trl.GRPOTrainer:
        usual += f" --max_completion_length {MAX_ANSWER_TOKENS}"
    [config] = HfArgumentParser(config_class).parse_args_into_dataclasses(
        [*usual.split(), "--output_dir", out, *options]
    )
    # GRPO takes the template's options from its config, and the other trainers from each row.
    if trainer_class is trl.GRPOTrainer:
        config.chat_template_kwargs = config.chat_template_kwargs or NO_THINKING
    else:
        data = data.map(lambda _: {"chat_template_kwargs": NO_THINKING})
    set_seed(config.seed)
    trainer = trainer_class(
        model=AutoModelForCausalLM.from_pretrained(base, dtype=torch.float32),
        # This follows tokenizer.json, as the app does. AutoTokenizer may put its class's own steps instead.
        processing_class=PreTrainedTokenizerFast.from_pretrained(base),
        args=config,
        train_dataset=data,
        peft_config=LoraConfig(r=16, lora_alpha=32, target_modules="all-linear", task_type="CAUSAL_LM"),
        **extra,
    )
    trainer.train(config.resume_from_checkpoint)
    trainer.save_model(out)


if __name__ == "__main__":
    if len(sys.argv) < 4:
        sys.exit(__doc__)
    train(*sys.argv[1:])
