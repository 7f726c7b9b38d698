"""Time `whosays similarity --measure embedding` beside sentence-transformers at its defaults.

    python bench/embed.py DATA

whosays is timed as a whole command, and the peer loaded and warm. The texts are
Climate-FEVER's evidence and the STS Benchmark's sentences, half each.
"""

from pathlib import Path
from tempfile import TemporaryDirectory

import numpy as np
from sentence_transformers import SentenceTransformer

import harness


def main() -> None:
    args = harness.arguments(__doc__, 4000).parse_args()
    texts: list[str] = []
    for name, column in (("climate-fever", "evidence"), ("sts-benchmark", "sentence1")):
        rows = harness.read_csv(args.data / "text" / name / "pairs.csv")
        texts += harness.sample([row[column] for row in rows], args.count // 4 * 2)
    pairs = list(zip(texts[::2], texts[1::2], strict=False))

    model = SentenceTransformer(harness.EMBEDDER)
    model.encode(texts[:32])
    theirs, vectors = harness.timed(lambda: model.encode(texts))
    with TemporaryDirectory() as folder:
        table = harness.write_csv(Path(folder) / "pairs.csv", ["sentence1", "sentence2"], pairs)
        ours, rows = harness.whosays("similarity", table, "--measure", "embedding")

    cosines = [u @ v for u, v in zip(vectors[::2], vectors[1::2], strict=False)]
    # whosays maps cosines to its scale of 0 to 5 by a curve, so only ranks compare.
    ranks = [np.argsort(np.argsort(x)) for x in (cosines, [float(row["similarity"]) for row in rows])]
    print(f"Embedding, {len(texts)} sentences")
    print(f"  sentence-transformers {len(texts) / theirs:7.0f} sentences/s")
    print(f"  whosays               {len(texts) / ours:7.0f} sentences/s")
    print(f"  whosays: {theirs / ours:.1f}x, with a rank correlation of {np.corrcoef(ranks)[0, 1]:.3f}")


if __name__ == "__main__":
    main()
