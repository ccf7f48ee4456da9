"""Makes ../fixtures/pytorch.json and the ../fixtures/genai-*.onnx exports from the tiny checkpoints.

Run it from the repository's root, with torch, transformers, onnx and onnxruntime-genai installed.
"""

import json
import subprocess
import sys
import tempfile
from pathlib import Path

import onnx
import torch
import transformers

HERE = Path(__file__).parent
FIXTURES = HERE.parent / "fixtures"
PROMPT = list(b"A prompt of more than sixty-four tokens, one for each byte of this sentence.")
NEW_TOKENS = 16
EXPORTS = [("genai-qwen2", "qwen2", "fp32", "cpu"), ("genai-llama-f16", "llama", "fp16", "webgpu")]


def greedy(folder):
    model = transformers.AutoModelForCausalLM.from_pretrained(folder, dtype=torch.float32)
    ids, entropies = list(PROMPT), []
    for _ in range(NEW_TOKENS):
        logprobs = model(torch.tensor([ids])).logits[0, -1].double().log_softmax(-1)
        ids.append(int(logprobs.argmax()))
        entropies.append(round(float(-(logprobs.exp() * logprobs).sum() / torch.tensor(2.0).log()), 5))
    return {"greedyIds": ids[len(PROMPT) :], "entropyBits": entropies}


with tempfile.TemporaryDirectory() as scratch, torch.no_grad():
    checkpoints = Path(scratch, "checkpoints")
    subprocess.run(["npx", "tsx", HERE / "write-checkpoints.ts", checkpoints], check=True)
    reference = {
        "madeWith": f"torch {torch.__version__}, transformers {transformers.__version__}, float32",
        "promptIds": PROMPT,
        "cases": {folder.name: greedy(folder) for folder in sorted(checkpoints.iterdir())},
    }
    (FIXTURES / "pytorch.json").write_text(json.dumps(reference) + "\n")

    builder = [sys.executable, "-m", "onnxruntime_genai.models.builder", "-c", Path(scratch, "cache")]
    for name, family, precision, provider in EXPORTS:
        export = Path(scratch, name)
        options = ["-i", checkpoints / family, "-o", export, "-p", precision, "-e", provider]
        subprocess.run([*builder, *options, "--extra_options", "hf_token=false"], check=True)
        onnx.save(onnx.load(export / "model.onnx"), FIXTURES / f"{name}.onnx")
