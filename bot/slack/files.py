"""Downloads what people share, and uploads and deletes pictures, at Slack's file hosts only."""

from collections.abc import Callable, Iterator
from contextlib import contextmanager
from http.client import HTTPException, HTTPMessage, HTTPResponse
from typing import IO
from urllib.error import HTTPError
from urllib.request import HTTPRedirectHandler, HTTPSHandler, ProxyHandler, Request, build_opener

from bot.core.jobs import RetryLater
from bot.slack.api import TIMEOUT, Api, Refused
from bot.slack.hosts import is_slacks
from bot.slack.markup import Json
from classifier.errors import BearTestError
from classifier.text_files import decode, tidy

MAX_BYTES = 1_000_000

_TEXT_SUFFIXES = (".txt", ".text", ".md", ".markdown", ".csv", ".tsv")
# Enterprise Grid sends a download on from the first to the second.
_FILE_SUBDOMAINS = ("files", "files-origin")

_PASTE = "Paste the answers as a message instead."
_GONE = f"That file is no longer in Slack. {_PASTE}"
_TOO_BIG = "That file is over the limit of 1 MB. Send the answers alone."
_NOT_TEXT = (
    "I can't read images, PDFs or documents. Type or paste the answers, or send a plain text file."
)
_NOT_ALLOWED = (
    "Slack would not let me download that file, and asked me to sign in. Whoever runs me should "
    f"check the files:read scope and reinstall the app. {_PASTE}"
)


def may_be_text(file: Json) -> bool:
    if file.get("mode") in ("snippet", "email", "file_access"):
        return True
    mimetype = str(file.get("mimetype") or "application/octet-stream")
    if mimetype == "application/octet-stream":
        # Slack types some text files as binary.
        return str(file.get("name", "")).lower().endswith(_TEXT_SUFFIXES)
    return mimetype.startswith("text/") and mimetype not in ("text/html", "text/rtf")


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
    request = Request(url, headers={"Authorization": f"Bearer {api.client.token}"})
    try:
        with _transfer(api, "a download", request) as response:
            if response.headers.get_content_type() == "text/html":
                raise BearTestError(_NOT_ALLOWED)
            data = response.read(MAX_BYTES + 1)
            cut_short = response.length
    except Refused as refusal:
        raise BearTestError(_GONE if refusal.code == "HTTP 404" else _NOT_ALLOWED) from None
    if len(data) > MAX_BYTES:
        raise BearTestError(_TOO_BIG)
    if cut_short:
        raise RetryLater("a download was cut short")
    return data


def upload(api: Api, png: bytes, title: str, before_completing: Callable[[str], None]) -> str:
    """Puts a picture in Slack as a private file, and returns its id.

    Completing can succeed and still answer with an error, so the id is handed over first.
    The SDK's `files_upload_v2` has no place for that.
    """
    place = api.call("files.getUploadURLExternal", filename="picture.png", length=len(png))
    if not is_file_host(place["upload_url"], api.client.base_url):
        raise Refused("an upload", "unknown_upload_host")
    # The address is its own permission, so no token goes with it.
    request = Request(place["upload_url"], png, {"Content-Type": "application/octet-stream"})
    with _transfer(api, "an upload", request) as response:
        response.read()
    file_id: str = place["file_id"]
    before_completing(file_id)
    api.call("files.completeUploadExternal", files=[{"id": file_id, "title": title}])
    return file_id


def delete(api: Api, file_id: str) -> None:
    try:
        api.call("files.delete", file=file_id)
    except Refused as refusal:
        if refusal.code not in ("file_not_found", "file_deleted"):
            raise


def is_file_host(url: str, api_url: str) -> bool:
    return is_slacks(url, _FILE_SUBDOMAINS, api_url)


@contextmanager
def _transfer(api: Api, what: str, request: Request) -> Iterator[HTTPResponse]:
    """Slack discards an unfinished upload, so a failure here is never in doubt."""
    client = api.client
    opener = build_opener(
        _RedirectsWithinSlack(client.base_url),
        ProxyHandler({"https": client.proxy} if client.proxy else None),
        HTTPSHandler(context=client.ssl),
    )
    try:
        with opener.open(request, timeout=TIMEOUT) as response:
            yield response
    except HTTPError as error:
        if error.code in (408, 429) or error.code >= 500:
            raise RetryLater(f"{what} met HTTP {error.code}") from None
        raise Refused(what, f"HTTP {error.code}") from None
    except (OSError, HTTPException) as error:
        raise RetryLater(f"{what} got no answer: {type(error).__name__}") from None


class _RedirectsWithinSlack(HTTPRedirectHandler):
    """Any other redirect becomes an HTTPError, as it would carry the token along."""

    def __init__(self, api_url: str) -> None:
        self._api_url = api_url

    def redirect_request(
        self, req: Request, fp: IO[bytes], code: int, msg: str, headers: HTTPMessage, newurl: str
    ) -> Request | None:
        # A redirected upload would lose its bytes and seem to succeed.
        if req.get_method() == "GET" and is_file_host(newurl, self._api_url):
            return super().redirect_request(req, fp, code, msg, headers, newurl)
        return None
