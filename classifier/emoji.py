"""Slack's emoji names."""

CONFIRM_EMOJI = "white_check_mark"
UNSTATED_EMOJI = "heavy_minus_sign"


def plain_name(name: str) -> str:
    """The primary name of an emoji, whatever its alias or skin tone. Custom names pass through."""
    # Imported on use: its table takes longer to load than a submission takes to read.
    from emoji_data_python import emoji_short_names

    bare = name.strip(":").partition("::")[0]
    known = emoji_short_names.get(bare.replace("-", "_")) or emoji_short_names.get(bare)
    return str(known.short_name) if known else bare


def with_primary_name(reaction: str) -> str:
    """One name for each reaction that Slack holds apart: aliases merge, and skin tones do not."""
    return "".join([plain_name(reaction), *reaction.partition("::")[1:]])


def glyph(name: str) -> str:
    """The character itself, for a terminal. A custom emoji has none and keeps its name."""
    from emoji_data_python import emoji_short_names

    known = emoji_short_names.get(name.replace("-", "_")) or emoji_short_names.get(name)
    return str(known.char) if known else f":{name}:"
