"""Times emic's engine beside llama.cpp on Moonshot's 200 Singapore true-or-false questions.

python3 benchmarks/engine/compare.py target/release/emic FOLDER_OF_MOONSHOT_SG

docs/performance.md says how to build llama.cpp for it.
"""

import json
import os
import subprocess
import sys
import tempfile
import time
from pathlib import Path
from typing import Any, NamedTuple

import gguf
import llama_cpp
import numpy as np
from huggingface_hub import snapshot_download

MODEL = "HuggingFaceTB/SmolLM2-360M-Instruct"
ROUNDS = 3
THREADS = len(os.sched_getaffinity(0))
# What emic's question template and the model's chat template make. The counts of tokens are checked against emic's.
PROMPT = (
    "<|im_start|>system\nYou are a helpful AI assistant named SmolLM, trained by Hugging Face<|im_end|>\n"
    "<|im_start|>user\n{}\n\nA. True\nB. False\n\nReply with only the letter of the right option.<|im_end|>\n"
    "<|im_start|>assistant\nAnswer:"
)


class Answer(NamedTuple):
    chance_of_true: float
    prompt_tokens: int


def read_tensors(path: Path) -> dict[str, Any]:
    """bf16 safetensors, which NumPy has no type for, as float32."""
    raw = path.read_bytes()
    start = 8 + int.from_bytes(raw[:8], "little")
    header = json.loads(raw[8:start])
    header.pop("__metadata__", None)
    tensors = {}
    for name, about in header.items():
        first, last = about["data_offsets"]
        halves = np.frombuffer(raw, np.uint16, (last - first) // 2, start + first)
        tensors[name] = (halves.astype(np.uint32) << 16).view(np.float32).reshape(about["shape"])
    return tensors


def describe(out: Any, folder: Path, config: dict[str, Any]) -> None:
    out.add_block_count(config["num_hidden_layers"])
    out.add_context_length(config["max_position_embeddings"])
    out.add_embedding_length(config["hidden_size"])
    out.add_feed_forward_length(config["intermediate_size"])
    out.add_head_count(config["num_attention_heads"])
    out.add_head_count_kv(config["num_key_value_heads"])
    out.add_rope_freq_base(config["rope_theta"])
    out.add_layer_norm_rms_eps(config["rms_norm_eps"])
    tokenizer = json.loads((folder / "tokenizer.json").read_text(encoding="utf-8"))
    tokens = sorted(tokenizer["model"]["vocab"], key=tokenizer["model"]["vocab"].get)
    controls = {token["content"] for token in tokenizer["added_tokens"]}
    out.add_tokenizer_model("gpt2")
    out.add_tokenizer_pre("smollm")
    out.add_token_list(tokens)
    out.add_token_types([gguf.TokenType.CONTROL if token in controls else gguf.TokenType.NORMAL for token in tokens])
    out.add_token_merges([pair if isinstance(pair, str) else " ".join(pair) for pair in tokenizer["model"]["merges"]])
    out.add_eos_token_id(config["eos_token_id"])


def write_gguf(folder: Path, path: Path, kind: str) -> None:
    config = json.loads((folder / "config.json").read_text(encoding="utf-8"))
    out = gguf.GGUFWriter(path, "llama")
    describe(out, folder, config)
    names = gguf.get_tensor_name_map(gguf.MODEL_ARCH.LLAMA, config["num_hidden_layers"])
    half_head = config["hidden_size"] // config["num_attention_heads"] // 2
    for name, tensor in read_tensors(folder / "model.safetensors").items():
        # llama.cpp rotates neighbouring pairs, where the hub's weights pair a head's two halves.
        if name.endswith(("q_proj.weight", "k_proj.weight")):
            tensor = tensor.reshape(-1, 2, half_head, tensor.shape[1]).swapaxes(1, 2).reshape(tensor.shape)
        stored = gguf.GGMLQuantizationType[kind if tensor.ndim == 2 else "F32"]
        out.add_tensor(names.get_name(name, try_suffixes=[".weight"]), gguf.quantize(tensor, stored), raw_dtype=stored)
    out.write_header_to_file()
    out.write_kv_data_to_file()
    out.write_tensors_to_file()
    out.close()


def ask_llama(path: Path, questions: list[str]) -> list[Answer]:
    """Of each prompt, only what follows the prefix that it shares with the last is read."""
    model = llama_cpp.Llama(str(path), n_ctx=512, n_threads=THREADS, n_threads_batch=THREADS, verbose=False)
    spellings = {letter: [model.tokenize(f"{gap}{letter}".encode(), False)[0] for gap in ("", " ")] for letter in "AB"}
    answers = []
    last: list[int] = []
    for question in questions:
        prompt = model.tokenize(PROMPT.format(question).encode(), add_bos=False, special=True)
        model.n_tokens = model.longest_token_prefix(last, prompt[:-1])
        model.eval(prompt[model.n_tokens :])
        logits = np.ctypeslib.as_array(llama_cpp.llama_get_logits_ith(model.ctx, -1), (model.n_vocab(),))
        weights = {letter: np.logaddexp(*logits[tokens]) for letter, tokens in spellings.items()}
        answers.append(Answer(1 / (1 + np.exp(weights["B"] - weights["A"])), len(prompt)))
        last = prompt
    return answers


def ask_emic(emic: str, items: Path, ids: list[str]) -> list[Answer]:
    out = items.with_name("run")
    command = [emic, "run", str(items), "--model", f"local/{MODEL}", "--fresh", "--out", str(out)]
    subprocess.run(command, check=True, capture_output=True)
    replies = {reply["id"]: reply for reply in read_lines(out / "replies.jsonl")}
    return [Answer(replies[item]["probabilities"][0], replies[item]["usage"]["input"]) for item in ids]


def read_lines(path: Path) -> list[dict[str, Any]]:
    return [json.loads(line) for line in path.read_text(encoding="utf-8").splitlines()]


def main(emic: str, data: Path, scratch: Path) -> None:
    print(llama_cpp.__version__, llama_cpp.llama_print_system_info().decode())
    path = scratch / "items.jsonl"
    subprocess.run([emic, "convert", *sorted(data.glob("*-tnf.json")), "--out", path], check=True, capture_output=True)
    items = read_lines(path)
    folder = Path(snapshot_download(MODEL, allow_patterns=["*.json", "model.safetensors"]))
    kinds = ["Q8_0", "BF16"]
    for kind in kinds:
        write_gguf(folder, scratch / kind, kind)
    seconds: dict[str, list[float]] = {name: [] for name in ["emic", *kinds]}
    answers = {}
    # In turns, so that a slow spell of the machine falls on all alike.
    for _ in range(ROUNDS):
        for name, times in seconds.items():
            began = time.perf_counter()
            if name == "emic":
                answers[name] = ask_emic(emic, path, [item["id"] for item in items])
            else:
                answers[name] = ask_llama(scratch / name, [item["question"] for item in items])
            times.append(time.perf_counter() - began)
    print(f"\n| {len(items)} questions | Wall (s) | Same answers | Said true | Largest gap in P(true) | Correlation |")
    ours, our_lengths = np.array(answers["emic"]).T
    for name, times in seconds.items():
        theirs, lengths = np.array(answers[name]).T
        if (lengths != our_lengths).any():
            sys.exit(f"{name} was not given emic's prompts")
        # A small model may give one answer to all, so the probabilities are compared too.
        same, true = ((ours > 0.5) == (theirs > 0.5)).sum(), (theirs > 0.5).sum()
        gap, correlation = np.abs(ours - theirs).max(), np.corrcoef(ours, theirs)[0, 1]
        walls = ", ".join(f"{wall:.1f}" for wall in times)
        print(f"| {name} | {walls} | {same} | {true} | {gap:.4f} | {correlation:.4f} |")


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as temporary:
        main(sys.argv[1], Path(sys.argv[2]), Path(temporary))
