"""Answers that the tests share, with what they are there for."""

DARK_FOREST = "Forest: very tall trees, hardly any light gets through"
"""Read as dark and tall, and sure of it."""
VAGUE_FOREST = "Forest: very tall trees, sunny but gloomy"
"""Read with doubt, so that it goes to review."""
NO_WALL = ["Room", "Forest", "Path", "Water", "Cup", "Key", "Bear"]
"""The scenes of the eight-item lists in the payloads."""
IMPERSONAL = ["Forest", "Path", "Key", "Bear"]
"""Those of them that a channel gets when a colleague forwards the list."""
WHOLE_WALK = """\
Room: a cosy attic full of books and quilts. I stay.
Forest: very tall trees, hardly any light gets through
Path: narrow and overgrown, nobody has used it in years
Water: a clear little brook, I wade across
Cup: a plain tin mug, I take it
Key: old and rusty, it opens a treasure chest
Bear: a playful cub, I pet it
Wall: I climb over it"""
DESERT = {
    "Cube": "a huge glass cube, floating above the sand",
    "Ladder": "a sturdy wooden ladder leaning against the cube",
    "Horse": "a playful brown horse, running free",
    "Flowers": "hundreds of flowers, all in full bloom",
    "Storm": "a mild storm, far away on the horizon",
}
WHOLE_DESERT = "\n".join(f"{scene}: {text}" for scene, text in DESERT.items())
