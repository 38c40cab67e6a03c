"""The readers' desk: the queue, its cards, disputes, notes and statistics."""
