"""Time `whosays match` beside BM25 (bm25s) fused with sentence-transformers.

    python bench/match.py DATA [--only peer|scale]

Both search CheckThat! 2020's claims for its test tweets, starting with no embeddings.
Then whosays searches the same claims hidden among other real sentences, with their
embeddings in the usual score cache.
"""

import csv
import io
import json
import re
import subprocess
from collections import defaultdict
from functools import partial
from pathlib import Path
from tempfile import TemporaryDirectory

import harness

Rows = list[dict[str, str]]
Ranking = dict[str, list[str]]


def precision(ranking: Ranking, matches: Rows) -> float:
    """Returns MAP@5. Each test tweet has one right claim."""
    places = [(ranking[row["tweet_id"]], row["claim_id"]) for row in matches]
    return sum(1 / (found.index(right) + 1) for found, right in places if right in found) / len(matches)


def ranking_of(rows: Rows) -> Ranking:
    ranking: Ranking = defaultdict(list)
    for row in rows:
        ranking[row["query"]].append(row["claim"])
    return ranking


def peer(claims: Rows, tweets: Rows) -> tuple[float, Ranking]:
    import bm25s
    import numpy as np
    from sentence_transformers import SentenceTransformer

    model = SentenceTransformer(harness.EMBEDDER)
    texts = [f"{row['title']} {row['text']}" for row in claims]
    queries = [re.sub(r"(https?://|pic\.twitter\.com/)\S+", "", row["text"]) for row in tweets]

    def search() -> Ranking:
        index = bm25s.BM25()
        index.index(bm25s.tokenize(texts, show_progress=False), show_progress=False)
        words = bm25s.tokenize(queries, return_ids=False, show_progress=False)
        # About the mix that whosays fitted to the training tweets, on bm25s's scale.
        scores = model.encode(queries) @ model.encode(texts).T + np.array([index.get_scores(w) for w in words]) / 40
        best = np.argsort(-scores, axis=1, kind="stable")[:, :5]
        return {row["id"]: [claims[i]["claim_id"] for i in found] for row, found in zip(tweets, best, strict=True)}

    return harness.timed(search)


def padding(text: Path, count: int) -> list[str]:
    sentences = [row["text"] for row in harness.read_csv(text / "medical-credibility/sentences.csv")]
    for name in ("sts-benchmark", "sts-2012"):
        sentences += [row[c] for row in harness.read_csv(text / name / "pairs.csv") for c in ("sentence1", "sentence2")]
    for name in ("emergent/documents.jsonl", "fever/claims.jsonl", "declare-snopes/documents.jsonl"):
        with (text / name).open(encoding="utf-8") as lines:
            for record in map(json.loads, lines):
                sentences += re.split(r"\n+|(?<=\.) ", record["text" if "text" in record else "claim"])
    return harness.sample([s for s in sentences if 25 < len(s.strip()) < 300], count)


def main() -> None:
    parser = harness.arguments(__doc__, 100_000)
    parser.add_argument("--only", choices=["peer", "scale"])
    args = parser.parse_args()
    data = args.data / "text" / "checkthat-2020"
    claims = harness.read_csv(data / "verified_claims.csv")
    tweets, matches = (
        [row for row in harness.read_csv(data / name) if row["split"] == "test"]
        for name in ("tweets.csv", "matches.csv")
    )
    with TemporaryDirectory() as folder:
        queries = harness.write_csv(Path(folder) / "tweets.csv", ["id", "text"], [[t["id"], t["text"]] for t in tweets])
        if args.only != "scale":
            ours, rows = harness.whosays("match", queries, "--claims", data / "verified_claims.csv")
            theirs, ranking = peer(claims, tweets)
            print(f"Matching {len(tweets)} tweets against {len(claims)} claims, cold")
            print(f"  bm25s and sentence-transformers {theirs:5.1f} s, MAP@5 {precision(ranking, matches):.3f}")
            print(f"  whosays {ours:29.1f} s, MAP@5 {precision(ranking_of(rows), matches):.3f}: {theirs / ours:.1f}x")
        if args.only == "peer":
            return
        for count in (len(claims), args.count):
            table = [list(row.values()) for row in claims]
            table += [[f"other{i}", s, ""] for i, s in enumerate(padding(args.data / "text", count - len(claims)))]
            path = harness.write_csv(Path(folder) / "claims.csv", list(claims[0]), table)
            command: list[str | Path] = [harness.WHOSAYS, "--quiet", "match", queries, "--claims", path]
            subprocess.check_output(command)
            seconds, out = harness.timed(partial(subprocess.check_output, command, encoding="utf-8"))
            found = ranking_of(list(csv.DictReader(io.StringIO(out))))
            print(f"Against {len(table)} claims, cached: {seconds:.1f} s, MAP@5 {precision(found, matches):.3f}")


if __name__ == "__main__":
    main()
