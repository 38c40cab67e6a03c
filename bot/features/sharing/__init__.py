"""What people put in a channel or take out of one: shared copies, and a colleague's forward."""
