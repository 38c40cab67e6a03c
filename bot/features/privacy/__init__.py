"""What is kept and for how long, a person's own data, and forgetting them."""
