"""Changing the bot's words in Slack, and switching the sensitive scenes off."""
