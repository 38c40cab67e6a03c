import pytest

from bot.core.jobs import RetryLater
from bot.slack import files
from bot.slack.api import Refused
from tests.fake_slack.ids import BEARS
from tests.fake_slack.server import HANG_UP

PNG = b"\x89PNG\r\n\x1a\n made up"


def upload(api):
    return files.upload(api, PNG, "A walk", before_completing=lambda file_id: None)


def show(api, file_id):
    image = {"type": "image", "slack_file": {"id": file_id}, "alt_text": "A forest"}
    quiet = {"unfurl_links": False, "unfurl_media": False}
    return api.call("chat.postMessage", channel=BEARS, text="A walk", blocks=[image], **quiet)


def test_a_picture_can_be_shown_from_when_it_is_processed_until_it_is_deleted(slack, api):
    slack.api.processing_refusals = 1
    file_id = upload(api)
    assert slack.api.uploads == {file_id: PNG}

    with pytest.raises(Refused, match="invalid slack file at /blocks/0"):
        show(api, file_id)
    assert show(api, file_id)["ok"]

    files.delete(api, file_id)
    with pytest.raises(Refused, match="invalid_blocks"):
        show(api, file_id)


def test_deleting_a_picture_that_is_gone_is_fine(slack, api):
    file_id = upload(api)
    for gone in (file_id, file_id, "F0NEVER0001"):
        files.delete(api, gone)

    assert slack.api.uploads == {}


def test_an_app_without_the_scope_is_refused(slack, api):
    slack.api.scopes.remove("files:write")

    with pytest.raises(Refused) as refusal:
        upload(api)
    assert refusal.value.code == "missing_scope"


@pytest.mark.parametrize("answer", [HANG_UP, 408, 429, 503])
def test_bytes_that_do_not_arrive_are_tried_later_and_leave_no_file(slack, api, answer):
    slack.fail("upload", answer)

    with pytest.raises(RetryLater):
        upload(api)
    assert slack.api.uploads == {}


def test_the_bytes_go_to_no_host_but_slacks(slack, api, elsewhere):
    slack.api.upload_origin = elsewhere.origin

    with pytest.raises(Refused, match="unknown_upload_host"):
        upload(api)
    assert elsewhere.calls == []
