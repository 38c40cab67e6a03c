"""The guided walk, one scene at a time, and the taps that answer the bot's questions."""
