"""The Bear Test bot: its use cases, with Slack and the command line as two edges on them."""
