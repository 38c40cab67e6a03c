"""A team's round: the invitation, who is counted in, the reveal and the guessing."""
