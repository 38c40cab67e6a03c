"""What there is to show, gathered from the store. Views get these, and never the store."""
