"""Makes the files in ../fixtures from the tiny checkpoints.

Run it from the repository's root, with torch, transformers, peft, gguf, onnx and onnxruntime-genai installed,
and LLAMA_CPP set to a checkout of llama.cpp. To make only some, name them: reference, exports, adapters, gguf, blocks.
"""

import base64
import json
import os
import runpy
import subprocess
import sys
import tempfile
from pathlib import Path

import numpy
import peft
import torch
import transformers
from safetensors.torch import load_file, save_file

HERE = Path(__file__).parent
FIXTURES = HERE.parent / "fixtures"
PROMPT = list(b"A prompt of more than sixty-four tokens, one for each byte of this sentence.")
NEW_TOKENS = 16
EXPORTS = [("genai-qwen2", "qwen2", "fp32", "cpu"), ("genai-llama-f16", "llama", "fp16", "webgpu")]
MORE_TOKENS = 260
ADAPTERS = {
    "plain": ("llama", dict(target_modules="all-linear", lora_alpha=3)),
    "patterns": (
        "qwen2",
        dict(
            target_modules=["q_proj", "v_proj", "down_proj"],
            lora_alpha=2,
            use_rslora=True,
            rank_pattern={"v_proj": 4},
            alpha_pattern={"^model.layers.1.self_attn.q_proj": 5, r"layers\.\d+\.mlp\.down_proj": 1, "proj": 9},
            bias="lora_only",
            modules_to_save=["norm"],
        ),
    ),
    "dora": ("qwen2", dict(target_modules=["k_proj", "up_proj"], lora_alpha=4, use_dora=True)),
    "own-head": ("llama", dict(target_modules=["o_proj"], modules_to_save=["lm_head"])),
    "more-tokens": ("qwen3", dict(target_modules=["embed_tokens"], lora_alpha=4)),
}


def load(folder):
    return transformers.AutoModelForCausalLM.from_pretrained(folder, dtype=torch.float32)


def greedy(model):
    ids, entropies = list(PROMPT), []
    for _ in range(NEW_TOKENS):
        logprobs = model(torch.tensor([ids])).logits[0, -1].double().log_softmax(-1)
        ids.append(int(logprobs.argmax()))
        entropies.append(round(float(-(logprobs.exp() * logprobs).sum() / torch.tensor(2.0).log()), 5))
    return {"greedyIds": ids[len(PROMPT) :], "entropyBits": entropies}


def write_reference(name, cases, *libraries):
    versions = ", ".join(f"{each.__name__} {each.__version__}" for each in (torch, transformers, *libraries))
    reference = {"madeWith": f"{versions}, float32", "promptIds": PROMPT, "cases": cases}
    (FIXTURES / name).write_text(json.dumps(reference) + "\n")


def make_reference(checkpoints, scratch):
    write_reference("pytorch.json", {folder.name: greedy(load(folder)) for folder in sorted(checkpoints.iterdir())})


def make_exports(checkpoints, scratch):
    import onnx

    builder = [sys.executable, "-m", "onnxruntime_genai.models.builder", "-c", Path(scratch, "cache")]
    for name, family, precision, provider in EXPORTS:
        export = Path(scratch, name)
        options = ["-i", checkpoints / family, "-o", export, "-p", precision, "-e", provider]
        subprocess.run([*builder, *options, "--extra_options", "hf_token=false"], check=True)
        onnx.save(onnx.load(export / "model.onnx"), FIXTURES / f"{name}.onnx")


def make_adapters(checkpoints, scratch):
    """Seeded noise stands in for training. The reference is PEFT's own forward pass, unmerged."""
    cases = {}
    for name, (family, options) in ADAPTERS.items():
        torch.manual_seed(1)
        bases = [load(checkpoints / family) for _ in range(2)]
        if name == "more-tokens":
            for base in bases:
                base.resize_token_embeddings(MORE_TOKENS, mean_resizing=False)
        model = peft.get_peft_model(bases[0], peft.LoraConfig(r=2, task_type="CAUSAL_LM", **options))
        for parameter in model.parameters():
            if parameter.requires_grad:
                parameter.add_(0.1 * torch.randn_like(parameter))
        saved = Path(scratch, f"adapter-{name}")
        model.save_pretrained(saved)
        weights = saved / "adapter_model.safetensors"
        save_file({key: tensor.bfloat16() for key, tensor in load_file(weights).items()}, weights)
        (FIXTURES / f"lora-{name}.safetensors").write_bytes(weights.read_bytes())
        config = json.loads((saved / "adapter_config.json").read_text())
        config["base_model_name_or_path"] = f"tiny/{family}"
        cases[name] = {"config": config, **greedy(peft.PeftModel.from_pretrained(bases[1], saved).eval())}
    write_reference("peft.json", cases, peft)


def convert(checkpoint, target):
    """Runs llama.cpp's converter. It knows tokenizers by their hashes, so it is told of the tiny one."""
    root = Path(os.environ["LLAMA_CPP"])
    sys.path[:0] = [str(root), str(root / "gguf-py")]
    from conversion import base, gemma, llama, phi, qwen

    definition = json.loads((checkpoint / "tokenizer.json").read_text())
    plain, controls = list(definition["model"]["vocab"]), [token["content"] for token in definition["added_tokens"]]
    base.TextModel.get_vocab_base = lambda self: (plain + controls, [1] * len(plain) + [3] * len(controls), "gpt-2")
    for model in (llama.LlamaModel, qwen.Qwen2Model, gemma.Gemma3Model, phi.Phi3MiniModel):
        model.set_vocab = base.TextModel._set_vocab_gpt2
    sys.argv[1:] = [str(checkpoint), "--outtype", "bf16", "--outfile", str(target)]
    runpy.run_path(str(root / "convert_hf_to_gguf.py"), run_name="__main__")


def make_gguf(checkpoints, scratch):
    for folder in sorted(checkpoints.glob("family-*")):
        convert(folder, FIXTURES / f"{folder.name.removeprefix('family-')}.gguf")
    convert(checkpoints / "llama", FIXTURES / "lora-base.gguf")


def make_blocks(checkpoints, scratch):
    """Random bytes in each format, and what the gguf package reads them as."""
    import gguf

    random, blocks = numpy.random.default_rng(1), {}
    for name in "F32 F16 BF16 Q8_0 Q4_0 Q4_1 Q5_0 Q5_1 Q4_K Q5_K Q6_K IQ4_NL IQ4_XS".split():
        kind = gguf.GGMLQuantizationType[name]
        weights, size = gguf.GGML_QUANT_SIZES[kind]
        values = numpy.array([numpy.nan])
        while not numpy.isfinite(values).all():
            stored = random.integers(0, 256, size * (512 if weights == 256 else 96) // weights, dtype=numpy.uint8)
            values = gguf.dequantize(stored, kind).astype("<f4")
        blocks[name] = [base64.b64encode(each.tobytes()).decode() for each in (stored, values)]
    (FIXTURES / "blocks.json").write_text(json.dumps(blocks) + "\n")


MAKERS = {
    "reference": make_reference,
    "exports": make_exports,
    "adapters": make_adapters,
    "gguf": make_gguf,
    "blocks": make_blocks,
}

with tempfile.TemporaryDirectory() as scratch, torch.no_grad():
    checkpoints = Path(scratch, "checkpoints")
    subprocess.run(["npx", "tsx", HERE / "write-checkpoints.ts", checkpoints], check=True)
    for name in sys.argv[1:] or list(MAKERS):
        MAKERS[name](checkpoints, scratch)
