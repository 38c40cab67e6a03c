"""The sentence encoder's forward pass, in numpy: a small BERT, averaged over the text's tokens.

Every library that runs these weights needs PyTorch. benchmarks/check_encoder.py compares the two.
"""

from collections.abc import Sequence
from itertools import accumulate, chain
from pathlib import Path

import numpy as np
from safetensors import safe_open
from sentencepiece import SentencePieceProcessor

from classifier.reading.counts import Matrix

MOST_TOKENS = 128
"""What the model was trained on, about 80 words. The rest of a text is not looked at."""
_LAYERS, _HEADS = 12, 12
_START, _END, _UNKNOWN = 0, 2, 3
_WORD_TABLE = "embeddings.word_embeddings.weight"


class Network:
    def __init__(self, weights: Path, vocabulary: Path) -> None:
        self._tokenizer = SentencePieceProcessor(model_file=str(vocabulary))
        self._path = weights
        with safe_open(weights, "numpy") as file:
            names = file.keys()
            self._weights = {name: file.get_tensor(name) for name in names if name != _WORD_TABLE}

    def encode(self, texts: Sequence[str]) -> Matrix:
        """A row of length 1 for each text. Their tokens are stacked, so that none needs padding."""
        tokens = [self._tokens(text) for text in texts]
        ends = list(accumulate(map(len, tokens)))[:-1]
        states = self._embedded(tokens)
        for number in range(_LAYERS):
            states = self._layer(f"encoder.layer.{number}", states, ends)
        means = np.array([rows.mean(axis=0) for rows in np.split(states, ends)])
        vectors: Matrix = means / np.linalg.norm(means, axis=1, keepdims=True)
        return vectors

    def _tokens(self, text: str) -> list[int]:
        """The model numbers the vocabulary from one later than SentencePiece does."""
        pieces = self._tokenizer.encode(text.encode(errors="replace"))[: MOST_TOKENS - 2]
        return [_START, *(piece + 1 if piece else _UNKNOWN for piece in pieces), _END]

    def _embedded(self, tokens: list[list[int]]) -> Matrix:
        # The table is four fifths of the model, so only the rows that are needed are read.
        with safe_open(self._path, "numpy") as file:
            table = file.get_slice(_WORD_TABLE)
            rows = {token: table[token : token + 1][0] for token in set(chain(*tokens))}
        words = np.array([rows[token] for token in chain(*tokens)])
        places = [place for text in tokens for place in range(len(text))]
        positions = self._weights["embeddings.position_embeddings.weight"][places]
        kind = self._weights["embeddings.token_type_embeddings.weight"][0]
        return self._normalized("embeddings", words + positions + kind)

    def _layer(self, name: str, states: Matrix, ends: list[int]) -> Matrix:
        queries, keys, values = (
            np.split(self._dense(f"{name}.attention.self.{part}", states), ends)
            for part in ("query", "key", "value")
        )
        attended = np.concatenate(list(map(_attention, queries, keys, values)))
        attended = self._dense(f"{name}.attention.output.dense", attended)
        states = self._normalized(f"{name}.attention.output", states + attended)
        wider = _gelu(self._dense(f"{name}.intermediate.dense", states))
        return self._normalized(
            f"{name}.output", states + self._dense(f"{name}.output.dense", wider)
        )

    def _dense(self, name: str, states: Matrix) -> Matrix:
        # With the weights on the left, a short text takes a quarter less time.
        product = self._weights[f"{name}.weight"] @ states.T
        result: Matrix = product.T + self._weights[f"{name}.bias"]
        return result

    def _normalized(self, name: str, states: Matrix) -> Matrix:
        centred = states - states.mean(axis=1, keepdims=True)
        spread = np.sqrt((centred * centred).mean(axis=1, keepdims=True) + 1e-12)
        scale, shift = (self._weights[f"{name}.LayerNorm.{x}"] for x in ("weight", "bias"))
        result: Matrix = centred / spread * scale + shift
        return result


def _attention(queries: Matrix, keys: Matrix, values: Matrix) -> Matrix:
    """For one text: each token takes a weighted mean of the others' values, once for each head."""
    length = len(queries)
    queries, keys, values = (
        x.reshape(length, _HEADS, -1).swapaxes(0, 1) for x in (queries, keys, values)
    )
    scores = queries @ keys.swapaxes(1, 2) / queries.shape[2] ** 0.5
    shares = np.exp(scores - scores.max(axis=2, keepdims=True))
    shares /= shares.sum(axis=2, keepdims=True)
    attended: Matrix = (shares @ values).swapaxes(0, 1).reshape(length, -1)
    return attended


def _gelu(x: Matrix) -> Matrix:
    """The usual approximation, since numpy has no error function."""
    result: Matrix = x * (1 + np.tanh(x * (0.7978846 + 0.0356774 * x * x))) / 2
    return result
