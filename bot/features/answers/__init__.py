"""Takes answers in, however they come, and follows them through edits, moves and replies."""
