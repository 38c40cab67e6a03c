"""Finds or downloads the encoder's files, and refuses any that are not the published ones."""

import hashlib
import logging
from pathlib import Path

from huggingface_hub import hf_hub_download

from classifier.errors import BearTestError

MODEL = "sentence-transformers/paraphrase-multilingual-MiniLM-L12-v2"
REVISION = "e8f8c211226b894fcb81acc59f3b34ba3efd5f42"
WEIGHTS, VOCABULARY = "model.safetensors", "sentencepiece.bpe.model"
# The attributes that ship with the bot came from exactly these.
_SHA256 = {
    WEIGHTS: "eaa086f0ffee582aeb45b36e34cdd1fe2d6de2bef61f8a559a1bbc9bd955917b",
    VOCABULARY: "cfc8146abe2a0488e9e2a0c56de7952f7c11ab059eca145a0a727afce0db2865",
}


def checked_file(name: str, folder: Path | None) -> Path:
    """With no folder it comes from Hugging Face's cache, and is downloaded if it is not there."""
    path = folder / name if folder else _downloaded(name)
    try:
        with path.open("rb") as file:
            digest = hashlib.file_digest(file, "sha256").hexdigest()
    except OSError as error:
        raise BearTestError(
            f"Cannot read {path}: {error.strerror}. BEAR_TEST_MEANING takes 'on', 'off', or a "
            f"folder that holds {WEIGHTS} and {VOCABULARY} from {MODEL}."
        ) from None
    if digest != _SHA256[name]:
        raise BearTestError(
            f"{path.resolve()} is damaged, or is not {name} from {MODEL}. "
            f"Delete it, and {'put a new copy there' if folder else 'it will be downloaded again'}."
        )
    return path


def _downloaded(name: str) -> Path:
    # It would otherwise print each retry, and bury the one message below.
    logging.getLogger("huggingface_hub").setLevel(logging.ERROR)
    try:
        return Path(hf_hub_download(MODEL, name, revision=REVISION))
    except Exception as error:  # Which ones it raises depends on the HTTP library underneath.
        raise BearTestError(
            f"Could not download {MODEL} from Hugging Face ({type(error).__name__}). Check the "
            "connection and the free space, or set BEAR_TEST_MEANING to a folder that holds it."
        ) from None
