"""One folder for each feature: `actions.py` has what it does, and `slack.py` how it looks there."""
