from emoji_data_python import emoji_short_names

from classifier.games.emoji import glyph, primary_name


def test_every_name_and_alias_means_what_the_library_says():
    theirs = {name: (emoji.short_name, emoji.char) for name, emoji in emoji_short_names.items()}

    assert {name: (primary_name(name), glyph(name)) for name in theirs} == theirs
