"""Turns texts into whole-number attributes, and encodes as seldom as it can."""

import threading
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from contextvars import ContextVar
from functools import cache
from hashlib import blake2b
from pathlib import Path

import numpy as np
from cachetools import LRUCache

from classifier.errors import BearTestError
from classifier.games.files import DATA
from classifier.reading.counts import Matrix

ATTRIBUTES = 384
SCALE = 256
"""A text's attributes are a vector of about this length, so each fits in a byte."""
SHIPPED_FILE = DATA / "meaning" / "attributes.npz"
"""Those of the built-in texts, which take minutes to encode. See benchmarks/fit_meaning.py."""
# In characters, and far more than the network looks at.
_LONGEST_TEXT = 1000
_TEXTS_CACHED = 4096
# More at once are no quicker, and would keep other threads waiting.
_TEXTS_AT_ONCE = 8

_may_encode = ContextVar("may_encode", default=True)


class NotEncoded(Exception):
    """Texts were needed where encoding is not allowed. Call `encode` elsewhere, and try again."""

    def __init__(self, encode: Callable[[], object]) -> None:
        self.encode = encode


@contextmanager
def without_encoding() -> Iterator[None]:
    """For work that others wait for. Only texts that are known already can be used in it."""
    token = _may_encode.set(False)
    try:
        yield
    finally:
        _may_encode.reset(token)


def key_of(text: str) -> str:
    return blake2b(text[:_LONGEST_TEXT].encode(errors="replace"), digest_size=8).hexdigest()


class Encoder:
    def __init__(self, encode: Callable[[Sequence[str]], Matrix]) -> None:
        self._encode = encode
        with np.load(SHIPPED_FILE) as file:
            self.shipped = dict(zip(file["keys"].tolist(), file["attributes"], strict=True))
        self._recent: LRUCache[str, Matrix] = LRUCache(_TEXTS_CACHED)
        self._recent_lock, self._turn_to_encode = threading.Lock(), threading.Lock()

    def attributes(self, texts: Sequence[str]) -> Matrix:
        """A row for each text."""
        keys = list(map(key_of, texts))
        with self._recent_lock:
            found = {key: self.shipped.get(key, self._recent.get(key)) for key in keys}
        missing = list(
            {k: x for k, x in zip(keys, texts, strict=True) if found[k] is None}.values()
        )
        if missing and not _may_encode.get():
            raise NotEncoded(lambda: self.attributes(missing))
        for start in range(0, len(missing), _TEXTS_AT_ONCE):
            found |= self._encoded(missing[start : start + _TEXTS_AT_ONCE])
        return np.array([found[key] for key in keys], np.int8).reshape(-1, ATTRIBUTES)

    def _encoded(self, texts: Sequence[str]) -> dict[str, Matrix]:
        with self._turn_to_encode:
            vectors = self._encode([text[:_LONGEST_TEXT] for text in texts])
        rows = (vectors * SCALE).round().clip(-127, 127).astype(np.int8)
        encoded = dict(zip(map(key_of, texts), rows, strict=True))
        with self._recent_lock:
            self._recent.update(encoded)
        return encoded


@cache
def load_encoder(folder: Path | None) -> Encoder:
    try:
        from classifier.meaning.model_files import VOCABULARY, WEIGHTS, checked_file
        from classifier.meaning.network import Network
    except ImportError:
        raise BearTestError(
            "Reading by meaning needs bear-test-analyzer's `meaning` extra. In a clone, run "
            "`pip install '.[meaning]'`, or else unset BEAR_TEST_MEANING."
        ) from None
    return Encoder(Network(checked_file(WEIGHTS, folder), checked_file(VOCABULARY, folder)).encode)
