"""From Slack to typed commands."""
