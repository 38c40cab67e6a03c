"""What every feature stands on. It knows no Slack, no terminal and no feature."""
