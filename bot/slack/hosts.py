"""Which addresses are Slack's. The bot sends nothing to any other."""

from collections.abc import Iterable
from urllib.parse import urlsplit


def is_slacks(url: str, subdomains: Iterable[str], api_url: str) -> bool:
    """The API's own domain counts too, for GovSlack and for test servers."""
    api = urlsplit(api_url)
    origins = [f"{api.scheme}://{api.netloc}"]
    for subdomain in subdomains:
        origins += [f"https://{subdomain}.{domain}" for domain in ("slack.com", api.netloc)]
    return any(url.startswith(f"{origin}/") for origin in origins)
