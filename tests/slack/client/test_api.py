import pytest

from bot.core.jobs import RetryLater
from bot.slack.api import InDoubt, Refused, reasons_in
from tests.fake_slack.ids import BEARS, MIRA
from tests.fake_slack.server import CUT_OFF, EMPTY_BODY, HANG_UP, LANDS_LATER

ANSWER = "a bear in my kitchen"


def section(text):
    return {"type": "section", "text": {"type": "plain_text", "text": text}}


def post(api, *blocks):
    quiet = {"unfurl_links": False, "unfurl_media": False}
    return api.call("chat.postMessage", channel=BEARS, text=ANSWER, blocks=list(blocks), **quiet)


@pytest.mark.parametrize("answer", [EMPTY_BODY, CUT_OFF, HANG_UP, 408, 500, "internal_error"])
def test_a_call_with_no_clear_answer_is_in_doubt_and_not_sent_again(slack, api, caplog, answer):
    slack.fail("chat.postMessage", answer, after_doing_it=True)

    with pytest.raises(InDoubt) as doubt:
        post(api)
    assert len(slack.posts()) == 1
    assert "kitchen" not in f"{doubt.value} {caplog.text}"


def test_a_post_in_doubt_may_land_later(slack, api):
    late = slack.fail("chat.postMessage", LANDS_LATER)
    with pytest.raises(InDoubt):
        post(api)
    assert slack.posts() == []

    late.land()
    assert len(slack.posts()) == 1


@pytest.mark.parametrize(
    "answer",
    [
        429,
        "ratelimited",
        "rate_limited",
        "org_login_required",
        "team_added_to_org",
        "update_failed",
    ],
)
def test_a_temporary_error_is_for_later_and_in_no_doubt(slack, api, answer):
    slack.fail("chat.postMessage", answer)

    with pytest.raises(RetryLater) as later:
        post(api)
    assert not isinstance(later.value, InDoubt)


def test_a_rate_limited_method_is_left_alone_for_as_long_as_slack_asks(slack, api):
    slack.fail("users.info", "ratelimited")
    for _ in range(2):
        with pytest.raises(RetryLater):
            api.call("users.info", user=MIRA)

    assert len(slack.calls("users.info")) == 1


@pytest.mark.parametrize(("answer", "code"), [("is_archived", "is_archived"), (404, "HTTP 404")])
def test_a_lasting_error_is_a_refusal(slack, api, answer, code):
    slack.fail("chat.postMessage", answer)

    with pytest.raises(Refused) as refusal:
        post(api)
    assert refusal.value.code == code


def test_a_refusal_says_which_block_and_why(slack, api):
    with pytest.raises(
        Refused, match=r"invalid_blocks \(text must number 1 to 3000 at /blocks/1\)"
    ):
        post(api, section(ANSWER), section(ANSWER * 200))
    with pytest.raises(Refused, match="msg_blocks_too_long"):
        post(api, *[section("x" * 3000)] * 4)

    slack.api.violations.clear()


@pytest.mark.parametrize(
    ("message", "reason"),
    [
        (
            "[ERROR] must be less than 76 characters [json-pointer:/blocks/2/text]",
            "must be less than 76 characters at /blocks/2/text",
        ),
        ("[ERROR] missing required field: alt_text", "missing required field: alt_text"),
        (f'[ERROR] repeated value "{ANSWER}" [json-pointer:/view]', "repeated value at /view"),
        (f"[ERROR] invalid value: {ANSWER} [json-pointer:/view]", "invalid value at /view"),
    ],
)
def test_a_reason_keeps_the_rule_and_the_place_but_no_value(message, reason):
    assert reasons_in({"response_metadata": {"messages": [message]}}) == [reason]
