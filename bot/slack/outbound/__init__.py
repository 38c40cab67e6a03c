"""From typed notices to Slack."""
