"""Calls to Slack, and what to make of their failures."""
