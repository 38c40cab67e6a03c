"""Compares our forward pass with sentence-transformers', which this project does not install.

Run it in an environment that has both that library and the `meaning` extra.
"""

import json
from pathlib import Path

from sentence_transformers import SentenceTransformer

from classifier.meaning.model_files import MODEL, VOCABULARY, WEIGHTS, checked_file
from classifier.meaning.network import Network

DATA = Path(__file__).with_name("data")
AWKWARD = ["", "🐻🏃", "Ｈｕｇｅ  café\n\tx", "dark " * 300, "\U00010d00"]


def main() -> None:
    lines = (DATA / "abroad-answers.jsonl").read_text("utf-8").splitlines()
    texts = [json.loads(line)["text"] for line in lines] + AWKWARD
    network = Network(checked_file(WEIGHTS, None), checked_file(VOCABULARY, None))
    theirs = SentenceTransformer(MODEL).encode(texts, normalize_embeddings=True)
    cosines = [network.encode([text])[0] @ row for text, row in zip(texts, theirs, strict=True)]
    print(f"Of {len(texts)} texts, the least cosine between the two is {min(cosines):.6f}")


if __name__ == "__main__":
    main()
