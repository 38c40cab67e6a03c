"""From a message to a portrait: games, splitting, care and reading. No Slack and no SQL."""
