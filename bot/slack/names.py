"""The names that Slack knows the bot by, and buttons that one feature shows and another handles.

Old messages carry the ids of buttons and forms, so an id never changes.
"""

COMMAND = "/bear"
SHORTCUT = "analyze_message"

WALK = "bear_walk"
TAP = "bear_tap"
CARRY_ON = "bear_carry_on"
WHY = "bear_why"
PLACE = "bear_place"
READ_NEXT_SET = "bear_read_next_set"
OPEN_IN_PRIVATE = "bear_open_in_private"
CORRECT_CARD = "bear_correct_card"
