"""The ids that go out to Slack and come back. Old messages carry them, so they never change."""

from enum import StrEnum

COMMAND = "/bear"
SHORTCUT = "analyze_message"
DROP = "(drop)"


class Button(StrEnum):
    TAKE_TEST = "bear_take_test"
    CORRECT = "bear_correct"
    CORRECT_CARD = "bear_correct_card"
    WHY = "bear_why"
    NOT_ME = "bear_not_me"
    MOVE = "bear_move"
    SHARE = "bear_share"
    PLACE = "bear_place"
    READ_NEXT_SET = "bear_read_next_set"
    NOTE = "bear_note"
    JUNK = "bear_junk"
    NOT_JUNK = "bear_not_junk"
    NEXT_CARD = "bear_next_card"
    REMOVE_CUE = "bear_remove_cue"
    FORGET = "bear_forget"


class Form(StrEnum):
    TEST = "bear_form"
    CORRECT = "bear_correct_form"
    CORRECT_CARD = "bear_correct_card_form"
    NOT_ME = "bear_not_me_form"
    MOVE = "bear_move_form"
    SHARE = "bear_share_form"
    NOTE = "bear_note_form"


class Field(StrEnum):
    CUE = "cue"
    CUE_MEANING = "cue_meaning"
    SENTENCE = "sentence"
    COMMENT = "comment"
    CHANNEL = "channel"
    NOTE = "note"


def facet_field(scene_or_answer: str | int, facet: str) -> str:
    return f"{scene_or_answer}.{facet}"
