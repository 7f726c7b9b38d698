"""Time `whosays entail` beside the fastest ways to run its checkpoint from Python.

    python bench/entail.py DATA

whosays is timed as a whole command: it opens its models, and its stance reader
also embeds both texts of each pair. The peers are timed loaded and warm. Each
uses every core, and gets batches of 32 sorted by length.
"""

import math
import warnings
from collections.abc import Callable
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any

import numpy as np
import onnxruntime
import torch
from onnxruntime.quantization import quantize_dynamic
from sentence_transformers import CrossEncoder
from transformers import AutoModelForSequenceClassification, AutoTokenizer

import harness
from harness import Pair
from reference import stance_order

BATCH = 32
SLOW = 1.0  # seconds for a pair alone
Scorer = Callable[[list[Pair]], Any]  # pairs to logits, in the model's order of labels


def cross_encoder(**settings: Any) -> Scorer:
    model = CrossEncoder(harness.ENTAILER, **settings)
    return lambda pairs: model.predict([(evidence, claim) for claim, evidence in pairs])


def batched(forward: Callable[[dict[str, Any]], Any]) -> Scorer:
    tokenizer = AutoTokenizer.from_pretrained(harness.ENTAILER)

    def score(pairs: list[Pair]) -> Any:
        ids = tokenizer([evidence for _, evidence in pairs], [claim for claim, _ in pairs]).input_ids
        order = np.argsort([len(row) for row in ids])
        logits = np.empty((len(pairs), 3))
        for first in range(0, len(pairs), BATCH):
            rows = order[first : first + BATCH]
            logits[rows] = forward(dict(tokenizer.pad({"input_ids": [ids[i] for i in rows]}, return_tensors="np")))
        return logits

    return score


def load(dtype: Any) -> Any:
    return AutoModelForSequenceClassification.from_pretrained(harness.ENTAILER, dtype=dtype).eval()


def pytorch_bf16() -> Scorer:
    model = load(torch.bfloat16)

    @torch.inference_mode()
    def forward(batch: dict[str, Any]) -> Any:
        return model(**{name: torch.from_numpy(value) for name, value in batch.items()}).logits.float().numpy()

    return batched(forward)


def onnx_runtime(precision: str) -> Scorer:
    """Exports the checkpoint the first time, to a folder under bin."""
    folder = harness.ROOT / "bin" / "onnx"
    folder.mkdir(parents=True, exist_ok=True)
    if not (folder / "fp32.onnx").exists():
        names = ["input_ids", "attention_mask"]
        ones = torch.ones((2, 16), dtype=torch.long)
        axes = {name: {0: "batch", 1: "tokens"} for name in names}
        with warnings.catch_warnings(action="ignore"):
            torch.onnx.export(
                load(torch.float32),
                (ones, ones),
                folder / "fp32.onnx",
                input_names=names,
                dynamic_axes=axes,
                dynamo=False,
            )
    path = folder / f"{precision}.onnx"
    if not path.exists():
        # Its docs advise seven bits where the CPU's sums of full bytes would saturate.
        narrow = torch.backends.cpu.get_cpu_capability() == "AVX2"
        quantize_dynamic(folder / "fp32.onnx", path, per_channel=True, reduce_range=narrow)
    session = onnxruntime.InferenceSession(path)
    return batched(lambda batch: session.run(None, batch)[0])


PEERS: dict[str, Callable[[], Scorer]] = {
    "ONNX Runtime fp32": lambda: onnx_runtime("fp32"),  # first, as the reference for stances
    "ONNX Runtime int8": lambda: onnx_runtime("int8"),
    "PyTorch bf16": pytorch_bf16,
    "CrossEncoder fp32": lambda: cross_encoder(model_kwargs={"dtype": torch.float32}),
    "CrossEncoder": cross_encoder,
}
RIVALS = list(PEERS)[:3]


def share(score: Scorer, pairs: list[Pair], limit: float) -> Any:
    """Warms a peer, and returns the indices of the pairs that it has time for.

    Where the CPU emulates bfloat16, or the float16 that CrossEncoder keeps at its
    defaults, a pair can take seconds. Such a peer gets one batch of middle length.
    """
    score(pairs[:1])
    if harness.timed(lambda: score(pairs[:1]))[0] < limit:
        return np.arange(len(pairs))
    first = max(len(pairs) - BATCH, 0) // 2
    return np.argsort([len(claim + evidence) for claim, evidence in pairs])[first : first + BATCH]


def main() -> None:
    parser = harness.arguments(__doc__, 400)
    parser.add_argument("--peers", nargs="*", choices=PEERS, default=PEERS, help=f"those to run beside {RIVALS[0]}")
    args = parser.parse_args()
    pairs = harness.real_pairs(args.data, args.count)
    order = stance_order(load(torch.float32).config)
    speeds, stances, shares = {}, {}, {}
    for name in dict.fromkeys([RIVALS[0], *args.peers]):
        score = PEERS[name]()
        shares[name] = share(score, pairs, math.inf if name == RIVALS[0] else SLOW)
        some = [pairs[i] for i in shares[name]]
        seconds, logits = harness.timed(lambda: score(some))  # noqa: B023
        speeds[name], stances[name] = len(some) / seconds, np.array(logits)[:, order].argmax(1)

    with TemporaryDirectory() as folder:
        table = harness.write_csv(Path(folder) / "pairs.csv", ["claim", "evidence"], pairs)
        seconds, rows = harness.whosays("entail", table, "--raw")
        speeds["whosays entail --raw"] = len(pairs) / seconds
        sides = ["supports", "refutes", "neutral"]
        stances["whosays entail --raw"] = np.array([sides.index(row["stance"]) for row in rows])
        speeds["whosays entail"] = len(pairs) / harness.whosays("entail", table)[0]

    kept = {name: (got == stances[RIVALS[0]][shares.get(name, slice(None))]).mean() for name, got in stances.items()}
    print(f"Entailment, {len(pairs)} pairs")
    for name, speed in speeds.items():
        print(f"  {name:22} {speed:6.1f} pairs/s" + (f"  {kept[name]:6.1%} of fp32's stances" if name in kept else ""))
    fastest = max((name for name in RIVALS if kept.get(name, 0) >= 0.99), key=speeds.__getitem__)
    for ours in ("whosays entail --raw", "whosays entail"):
        names = [name for name in ("CrossEncoder", "CrossEncoder fp32", fastest) if name in speeds]
        ratios = (f"{speeds[ours] / speeds[name]:.1f}x {name}" for name in names)
        print(f"  {ours}: {', '.join(ratios)}")


if __name__ == "__main__":
    main()
