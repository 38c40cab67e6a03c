"""One strict stand-in for a Slack workspace, on loopback: what Slack would reject fails here."""
