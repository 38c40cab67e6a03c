import pytest

from bot.core.jobs import RetryLater
from bot.slack.files import is_file_host, text_of
from classifier.errors import BearTestError
from tests.fake_slack.server import HANG_UP

SLACK, GOVSLACK = "https://slack.com/api/", "https://slack-gov.com/api/"


@pytest.mark.parametrize(
    ("url", "api_url"),
    [
        ("https://files.slack.com/files-pri/T0-F0/walk.txt", SLACK),
        ("https://files-origin.slack.com/files-pri/T0-F0/walk.txt", SLACK),
        ("https://files.slack-gov.com/files-pri/T0-F0/walk.txt", GOVSLACK),
        ("https://files-origin.slack-gov.com/files-pri/T0-F0/walk.txt", GOVSLACK),
    ],
)
def test_slacks_file_hosts_are_known(url, api_url):
    assert is_file_host(url, api_url)


@pytest.mark.parametrize(
    "url",
    [
        "http://files.slack.com/walk.txt",
        "https://files.slack.com.example.com/walk.txt",
        "https://files.slack.com@example.com/walk.txt",
        "https://files.slack.com:8443/walk.txt",
        "https://example.com/https://files.slack.com/",
        "https://example-den.slack.com/?redir=walk.txt",
        "",
    ],
)
def test_nothing_else_passes_for_a_file_host(url):
    assert not is_file_host(url, SLACK)


def test_a_download_follows_a_redirect_within_slack(slack, api):
    file, moved = slack.upload(b"The old place"), slack.upload(b"A dark forest")
    slack.wire.redirects[f"/files/{file['id']}"] = moved["url_private_download"]

    assert text_of(api, file) == "A dark forest"


def test_a_download_follows_no_redirect_out_of_slack(slack, api, elsewhere):
    file = slack.upload(b"A dark forest")
    slack.wire.redirects[f"/files/{file['id']}"] = "/files/onward"
    slack.wire.redirects["/files/onward"] = f"{elsewhere.origin}/files/F0"

    with pytest.raises(BearTestError, match="would not let me download"):
        text_of(api, file)
    assert elsewhere.calls == []


def test_a_circle_of_redirects_is_given_up(slack, api):
    file = slack.upload(b"A dark forest")
    slack.wire.redirects[f"/files/{file['id']}"] = file["url_private_download"]

    with pytest.raises(BearTestError, match="would not let me download"):
        text_of(api, file)


@pytest.mark.parametrize("answer", [HANG_UP, 408, 429, 503])
def test_a_download_that_meets_trouble_is_tried_later(slack, api, answer):
    slack.fail("download", answer)

    with pytest.raises(RetryLater):
        text_of(api, slack.upload(b"A dark forest"))
