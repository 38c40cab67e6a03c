"""What a game is made of, and how it is loaded. Games are data: no code names a scene."""
