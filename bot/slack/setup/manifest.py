"""The Slack app's manifest."""

import json
from collections.abc import Collection
from urllib.parse import quote

import yaml

from bot.slack.markup import Json
from bot.slack.names import COMMAND, SHORTCUT

EVENTS_PATH = "/slack/events"

SCOPES = {
    "app_mentions:read": "mentions",
    "channels:history": "forwards to public channels",
    "chat:write": "replies",
    "commands": "the command and the shortcut",
    "files:read": "snippets and text files",
    "files:write": "pictures",
    "groups:history": "forwards to private channels",
    "im:history": "direct messages",
    "im:write": "finding its own direct messages, to post once and to erase them",
    "mpim:history": "forwards to group messages",
    "reactions:read": "corrections by emoji",
    "reactions:write": "the emoji on review cards",
    "users:read": "telling members from bots and outsiders",
}
FEWEST_SCOPES = ("chat:write", "commands", "im:history", "im:write", "reactions:read", "users:read")
"""With these it plays in direct messages, shares, hosts rounds and learns from emoji."""
_SCOPE_OF_EVENT = {
    "app_home_opened": None,
    "app_mention": "app_mentions:read",
    "message.channels": "channels:history",
    "message.groups": "groups:history",
    "message.im": "im:history",
    "message.mpim": "mpim:history",
    "reaction_added": "reactions:read",
    "reaction_removed": "reactions:read",
}


def manifest(url: str | None = None, scopes: Collection[str] = SCOPES) -> str:
    """For Socket Mode, or for HTTP mode at this request URL."""
    return yaml.safe_dump(_app(url, scopes), sort_keys=False, width=100)


def new_app_link(url: str | None = None, scopes: Collection[str] = SCOPES) -> str:
    """Opens Slack's page for a new app, with the manifest filled in."""
    compact = json.dumps(_app(url, scopes), separators=(",", ":"))
    return f"https://api.slack.com/apps?new_app=1&manifest_json={quote(compact, safe='')}"


def _app(url: str | None, scopes: Collection[str]) -> Json:
    request_url = {"request_url": url} if url else {}
    events = [event for event, scope in _SCOPE_OF_EVENT.items() if not scope or scope in scopes]
    return {
        "display_information": {
            "name": "Bear Test",
            "description": "Describe an imagined walk, and get its reading at once.",
            "background_color": "#5b3a29",
        },
        "features": _features(url),
        "oauth_config": {"scopes": {"bot": list(scopes)}},
        "settings": {
            "event_subscriptions": {**request_url, "bot_events": events},
            "interactivity": {"is_enabled": True, **request_url},
            "socket_mode_enabled": not url,
            "token_rotation_enabled": False,
            "org_deploy_enabled": False,
        },
    }


def _features(url: str | None) -> Json:
    command = {
        "command": COMMAND,
        **({"url": url} if url else {}),
        "description": "Take the Bear Test, or have your answers read",
        "usage_hint": "[walk | round | your answers | help | privacy | forget]",
        "should_escape": True,
    }
    shortcut = {
        "name": "Read as a Bear Test",
        "type": "message",
        "callback_id": SHORTCUT,
        "description": "Read the answers in this message, and reply privately",
    }
    return {
        "bot_user": {"display_name": "bear-test", "always_online": True},
        "app_home": {
            "home_tab_enabled": True,
            "messages_tab_enabled": True,
            "messages_tab_read_only_enabled": False,
        },
        "slash_commands": [command],
        "shortcuts": [shortcut],
    }
