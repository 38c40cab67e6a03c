"""The readers' desk."""

import pytest

from tests.answers import DARK_FOREST, VAGUE_FOREST, WHOLE_WALK
from tests.fake_slack.ids import BEARS, MIRA, OTTO, READER, SECOND_READER
from tests.fake_slack.workspace import payload, text_of
from tests.features.desk.readers import card_for, cards
from tests.waiting import wait_for


@pytest.fixture
def card(desk):
    return card_for(desk, VAGUE_FOREST)


def test_a_card_has_no_name_and_its_emoji_are_ready_to_tap(desk, slack, card):
    assert VAGUE_FOREST.removeprefix("Forest: ") in card.text
    assert MIRA not in str(card.content)
    assert list(card.reactions) == ["sunny", "partly_sunny", "new_moon", "heavy_minus_sign"]
    assert "A reader may see these answers" in desk.reply().text


def test_a_tap_settles_the_card_rewrites_the_reply_and_tells_the_subject_once(desk, slack, card):
    for emoji in ("sunny", "heavy_minus_sign"):
        slack.react(READER, card, emoji)
        desk.settle()

    reply, notice = slack.posts(MIRA)
    assert desk.labels() == [{"light": "unstated"}]
    assert "Settled: Light is unstated" in card.text
    assert "Light: not said (corrected)" in reply.text
    assert "changed a sentence" in notice.text


def test_only_readers_teach_and_anyone_elses_vote_is_a_dispute(desk, slack):
    slack.say(MIRA, DARK_FOREST)
    slack.react(MIRA, desk.reply(), "sunny")

    (card,) = wait_for(lambda: cards(slack, "disputed"))
    slack.react(OTTO, card, "sunny")
    assert desk.labels() == []
    assert "with a reader" in desk.reply().text

    slack.unreact(MIRA, desk.reply(), "sunny")
    desk.settle()
    assert cards(slack) == []


def test_ten_cards_stay_open_disputes_aside_and_a_settled_one_makes_room(desk, slack):
    for n in range(13):
        slack.say(f"U0PERSON{n}", VAGUE_FOREST)
    slack.say(MIRA, DARK_FOREST)
    form = slack.press(MIRA, desk.reply(), "That's not me").modal()
    slack.submit(MIRA, form, {"Which": "Trees", "What": "They were <b>tiny</b>"})

    wait_for(lambda: cards(slack, "They wrote: They were <b>tiny</b>") and len(cards(slack)) > 10)
    desk.settle()
    assert len(cards(slack, "unsure of")) == 10
    slack.react(READER, cards(slack, "unsure of")[0], "sunny")
    wait_for(lambda: len(cards(slack)) == 12)


def test_review_deals_disputes_and_then_the_least_sure_with_no_channel(unstarted_bot, slack):
    bot = unstarted_bot.start(readers=READER)
    for user, text in ((OTTO, VAGUE_FOREST), (READER, "Key: a bit odd"), (MIRA, DARK_FOREST)):
        slack.say(user, text, BEARS if user == READER else None)
    slack.react(MIRA, bot.reply(), "sunny")
    bot.settle()
    for _ in range(3):
        slack.command(READER, "review")
        bot.settle()

    dispute, unsure, last = slack.posts(READER)
    assert ("disputed" in dispute.text, "unsure of" in unsure.text) == (True, True)
    assert "open cards above" in last.text


def test_slow_emoji_never_delay_a_reply(desk, slack):
    slack.fail("reactions.add", 429, times=1000)
    slack.say(OTTO, VAGUE_FOREST)
    wait_for(lambda: slack.calls("reactions.add"))
    slack.say(MIRA, DARK_FOREST)

    wait_for(lambda: slack.posts(MIRA))
    assert cards(slack)[0].reactions == {}


def test_junk_teaches_nothing_until_it_is_taken_back(desk, slack, card):
    slack.react(READER, card, "sunny")
    desk.settle()
    slack.press(READER, card, "Junk")
    assert desk.labels() == []
    assert desk.counts_equal_a_rebuild()

    slack.press(READER, card, "Not junk")
    assert desk.labels() == [{"light": "bright"}]


def test_a_readers_note_appears_on_the_result_as_text(desk, slack, card):
    form = slack.press(READER, card, "Add a note").modal()
    slack.submit(READER, form, {"Note": "Lovely birches <!here>"})
    desk.settle()

    note = {"type": "plain_text", "text": "A note from a reader: Lovely birches <!here>"}
    assert {"type": "section", "text": note | {"emoji": False}} in slack.posts(MIRA)[0].content[
        "blocks"
    ]


def test_a_label_that_the_model_strongly_disagrees_with_gets_a_second_look(desk, slack):
    slack.say(MIRA, DARK_FOREST)
    slack.react(READER, desk.reply(), "sunny")

    (card,) = wait_for(lambda: cards(slack, "far from what I would have read"))
    slack.react(SECOND_READER, card, "sunny")
    wait_for(lambda: "Settled" in card.text)


def test_a_taught_word_carries_over_at_once_and_can_be_removed(desk, slack, card):
    def read_anew():
        sent = slack.say(OTTO, "Forest: umbraceous oaks")
        text = desk.reply(OTTO).text
        slack.delete(sent)
        desk.settle()
        return "*Dark*" in text

    assert not read_anew()
    form = slack.press(READER, card, "Correct or teach a word").modal()
    assert "which category" in str(slack.submit(READER, form, {"The telling": "umbraceous"}))
    slack.submit(READER, form, {"The telling": "Umbraceous", "It points": "dark"})
    desk.settle()
    assert read_anew()

    slack.press(READER, slack.command(READER, "cues"), "Remove")
    assert not read_anew()


def test_a_non_reader_is_politely_refused_everywhere(desk, slack, card):
    for button in ("Correct or teach a word", "Add a note", "Junk"):
        assert "for the readers" in text_of(slack.press(OTTO, card, button).modal())
    for button in ("Correct or teach a word", "Add a note"):
        form = slack.press(READER, card, button).modal()
        assert "for the readers" in text_of(slack.submit(OTTO, form)["view"])
    for command in ("review", "cues"):
        assert "for the readers" in slack.command(OTTO, command)["text"]


def test_results_of_emails_belong_to_the_readers(desk, slack):
    slack.deliver(payload(7))
    reply = desk.reply(BEARS)

    assert "for the readers" in text_of(slack.press(MIRA, reply, "Move or drop").modal())
    assert "submit" in slack.press(READER, reply, "Move or drop").modal()


@pytest.mark.parametrize("charts", [True, False])
def test_statistics_fall_back_to_text_and_only_readers_see_words(desk, slack, card, charts):
    slack.api.knows_charts = charts
    for user in (READER, OTTO):
        slack.command(user, "stats")
        shown = desk.reply(user).content
        assert "Submissions: 1" in text_of(shown)
        assert ("data_visualization" in str(shown)) == charts
        assert ("forest.light.dark" in text_of(shown)) == (user == READER)


@pytest.mark.parametrize("charts", [True, False])
def test_only_readers_see_the_statistics_on_home(desk, slack, card, charts):
    slack.api.knows_charts = charts

    assert "Can I stop reading these?" in text_of(slack.open_home(READER))
    assert "Can I stop" not in text_of(slack.open_home(MIRA))


def test_several_corrections_of_a_whole_walk_are_one_notice(desk, slack):
    slack.forward(MIRA, WHOLE_WALK, BEARS)
    for scene, picks in (("Forest", {"Light": "bright"}), ("Path", {"Width": "wide"})):
        slack.submit(READER, slack.correct(READER, desk.reply(BEARS), scene), picks)

    assert "changed 2 sentences (Forest, light: bright; Path, width: wide)" in desk.reply().text


def test_answers_sent_before_there_were_readers_get_no_second_look(unstarted_bot, slack):
    bot = unstarted_bot.start()
    slack.say(MIRA, DARK_FOREST)
    slack.react(MIRA, bot.reply(), "sunny")
    bot.settle()
    bot.start(readers=READER)

    with bot.game() as game:
        wait_for(lambda: not game.store.answers.unchecked(1))
        assert game.store.reviews.backlog(game.id) == (0, None)


def test_a_second_look_goes_with_its_label(desk, slack):
    slack.say(MIRA, DARK_FOREST)
    slack.react(READER, reply := desk.reply(), "sunny")
    wait_for(lambda: cards(slack))
    slack.unreact(READER, reply, "sunny")
    desk.settle()

    assert cards(slack) == []


def test_a_tick_does_not_settle_what_readers_disagree_on(desk, slack, card):
    slack.react(READER, card, "sunny")
    slack.react(SECOND_READER, card, "partly_sunny")
    (second_look,) = wait_for(lambda: cards(slack, "readers disagree"))
    slack.react(READER, second_look, "white_check_mark")
    desk.settle()

    assert "Settled" not in second_look.text


def test_a_card_that_was_deleted_or_is_in_the_old_channel_is_dealt_again(desk, slack, card):
    del slack.api.posts[card.channel, card.ts]
    desk.start(**desk.settings)
    wait_for(lambda: cards(slack))

    desk.start(**desk.settings | {"review_channel": BEARS})
    assert "unsure of" in wait_for(lambda: slack.posts(BEARS))[0].text


def test_someone_who_is_no_longer_a_reader_is_shown_nothing_new(desk, slack, card):
    slack.command(READER, "review")
    assert desk.reply(READER)
    desk.start(readers=SECOND_READER)
    form = slack.press(MIRA, desk.reply(), "That's not me").modal()
    slack.submit(MIRA, form, {"Which": "Light", "What": "Something private"})
    desk.settle()

    assert "Something private" not in "".join(post.text for post in slack.posts())
