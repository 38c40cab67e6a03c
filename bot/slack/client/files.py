"""Gets the text of a file that was shared in Slack."""

from http.client import HTTPException
from urllib.error import HTTPError

from bot.core.jobs import RetryLater
from bot.slack.client.api import Api, Refused
from bot.slack.client.file_hosts import fetch, is_file_host
from bot.slack.markup import Json
from classifier.errors import BearTestError
from classifier.text_files import decode, tidy

MAX_BYTES = 1_000_000

_PASTE = "Paste the answers as a message instead."
_TOO_BIG = "That file is over the limit of 1 MB. Send the answers alone."
_NOT_TEXT = (
    "I can't read images, PDFs or documents. Type or paste the answers, or send a plain text file."
)
_NOT_ALLOWED = (
    "Slack would not let me download that file, and asked me to sign in. Whoever runs me should "
    f"check the files:read scope and reinstall the app. {_PASTE}"
)


def may_be_text(file: Json) -> bool:
    mimetype = str(file.get("mimetype", ""))
    plain = mimetype.startswith("text/") and mimetype not in ("text/html", "text/rtf")
    return plain or file.get("mode") in ("snippet", "email", "file_access")


def text_of(api: Api, file: Json) -> str:
    """Raises BearTestError with a reason that is fit for the sender."""
    if file.get("file_access") == "check_file_info":
        try:
            file = api.call("files.info", file=file["id"])["file"]
        except Refused as refusal:
            raise BearTestError(
                f"Slack won't show me that file ({refusal.code}). {_PASTE}"
            ) from None
    if not may_be_text(file):
        raise BearTestError(_NOT_TEXT)
    if file.get("mode") == "email":
        return tidy(file.get("plain_text") or file.get("preview_plain_text") or "")
    if file.get("size", 0) > MAX_BYTES:
        raise BearTestError(_TOO_BIG)
    url = file.get("url_private_download") or file.get("url_private") or ""
    if not is_file_host(url, api.client.base_url):
        raise BearTestError(f"I only download files that are kept in Slack. {_PASTE}")
    return tidy(decode(_download(api, url), "That file"))


def _download(api: Api, url: str) -> bytes:
    try:
        with fetch(api.client, url) as response:
            if response.headers.get_content_type() == "text/html":
                raise BearTestError(_NOT_ALLOWED)
            data: bytes = response.read(MAX_BYTES + 1)
            cut_short = response.length
    except HTTPError as error:
        if error.code in (408, 429) or error.code >= 500:
            raise RetryLater(f"a download met HTTP {error.code}") from None
        gone = f"That file is no longer in Slack. {_PASTE}"
        raise BearTestError(gone if error.code == 404 else _NOT_ALLOWED) from None
    except (OSError, HTTPException) as error:
        raise RetryLater(f"a download got no answer: {type(error).__name__}") from None
    if len(data) > MAX_BYTES:
        raise BearTestError(_TOO_BIG)
    if cut_short:
        raise RetryLater("a download was cut short")
    return data
