"""The names that painting.py imports."""

from bot.slack.client.files import delete, upload

__all__ = ["delete", "upload"]
