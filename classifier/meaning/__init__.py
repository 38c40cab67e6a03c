"""Reading by meaning: a multilingual sentence encoder turns any text into the same attributes."""
