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
    WALK = "bear_walk"
    STEER = "bear_steer"
    TAP = "bear_tap"
    ANSWER_AGAIN = "bear_answer_again"
    CORRECT_SCENE = "bear_correct_scene"
    WITHDRAW_OBJECTION = "bear_withdraw_objection"
    APPROVE = "bear_approve"
    UNDO_APPROVAL = "bear_undo_approval"
    TEACH = "bear_teach"
    SHARE_CHOICE = "bear_share_choice"
    TAKE_DOWN = "bear_take_down"
    PLAY = "bear_play"
    PLAY_AFRESH = "bear_play_afresh"
    COUNT_IN = "bear_count_in"
    KEEP_PRIVATE = "bear_keep_private"
    HOST = "bear_host"
    GUESS = "bear_guess"
    OPEN_IN_PRIVATE = "bear_open_in_private"
    SHOW_ALL = "bear_show_all"
    HIDE_AGAIN = "bear_hide_again"
    TAKE_DOWN_FORWARD = "bear_take_down_forward"
    PUT_BACK = "bear_put_back"
    JUST_THE_STORY = "bear_just_the_story"
    ITS_REAL = "bear_its_real"
    CARRY_ON = "bear_carry_on"
    SEND_DATA = "bear_send_data"

    def numbered(self, suffix: object) -> str:
        """Buttons that stand side by side need ids of their own."""
        return f"{self}:{suffix}"


class Form(StrEnum):
    TEST = "bear_form"
    CORRECT = "bear_correct_form"
    CORRECT_CARD = "bear_correct_card_form"
    NOT_ME = "bear_not_me_form"
    MOVE = "bear_move_form"
    SHARE = "bear_share_form"
    NOTE = "bear_note_form"
    ANSWER_AGAIN = "bear_answer_again_form"


class Field(StrEnum):
    CUE = "cue"
    CUE_MEANING = "cue_meaning"
    SENTENCE = "sentence"
    COMMENT = "comment"
    CHANNEL = "channel"
    NOTE = "note"
    ANSWER = "answer"
    SCENES = "scenes"
    QUOTES = "quotes"
    POSTCARD = "postcard"


def facet_field(scene_or_answer: str | int, facet: str) -> str:
    return f"{scene_or_answer}.{facet}"
