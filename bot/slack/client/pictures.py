"""Puts pictures in Slack as private files, for image blocks to show, and takes them out."""

from collections.abc import Callable
from http.client import HTTPException
from urllib.error import HTTPError

from bot.core.jobs import RetryLater
from bot.slack.client import file_hosts
from bot.slack.client.api import Api, Refused

_FILENAME = "picture.png"


def upload(api: Api, png: bytes, title: str, before_completing: Callable[[str], None]) -> str:
    """The new file's id. An app without the scope files:write is refused with missing_scope.

    Completing can succeed and still answer with an error, so the id is handed over first.
    """
    place = api.call("files.getUploadURLExternal", filename=_FILENAME, length=len(png))
    _send(api, place["upload_url"], png)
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


def _send(api: Api, url: str, png: bytes) -> None:
    """A failure here is never in doubt, as Slack discards an upload that is not completed."""
    if not file_hosts.is_file_host(url, api.client.base_url):
        raise Refused("an upload", "unknown_upload_host")
    try:
        file_hosts.send(api.client, url, png)
    except HTTPError as error:
        if error.code in (408, 429) or error.code >= 500:
            raise RetryLater(f"an upload met HTTP {error.code}") from None
        raise Refused("an upload", f"HTTP {error.code}") from None
    except (OSError, HTTPException) as error:
        raise RetryLater(f"an upload got no answer: {type(error).__name__}") from None
