"""Slack's file hosts: the only places that the token or a file's bytes may go."""

from http.client import HTTPMessage, HTTPResponse
from typing import IO
from urllib.parse import urlsplit
from urllib.request import HTTPRedirectHandler, HTTPSHandler, ProxyHandler, Request, build_opener

from slack_sdk import WebClient

from bot.slack.client.api import TIMEOUT

# Enterprise Grid sends a download on from the first to the second.
_SUBDOMAINS = ("files", "files-origin")


def is_file_host(url: str, api_url: str) -> bool:
    """The API's own domain counts too, for GovSlack and for test servers."""
    api = urlsplit(api_url)
    origins = [f"{api.scheme}://{api.netloc}"]
    for domain in ("slack.com", api.netloc):
        origins += [f"https://{subdomain}.{domain}" for subdomain in _SUBDOMAINS]
    return any(url.startswith(f"{origin}/") for origin in origins)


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


def fetch(client: WebClient, url: str) -> HTTPResponse:
    return _open(client, Request(url, headers={"Authorization": f"Bearer {client.token}"}))


def send(client: WebClient, url: str, data: bytes) -> None:
    """An upload's address is its own permission, so no token goes with it."""
    _open(client, Request(url, data, {"Content-Type": "application/octet-stream"})).close()


def _open(client: WebClient, request: Request) -> HTTPResponse:
    opener = build_opener(
        _RedirectsWithinSlack(client.base_url),
        ProxyHandler({"https": client.proxy} if client.proxy else None),
        HTTPSHandler(context=client.ssl),
    )
    response: HTTPResponse = opener.open(request, timeout=TIMEOUT)
    return response
