"""What follows a word of care: the gentle question, what they write back, and leaving no trace."""
