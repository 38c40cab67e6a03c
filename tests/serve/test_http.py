import json
import re
import time
from http.client import HTTPConnection
from urllib.parse import urlencode

import pytest
from slack_sdk.signature import SignatureVerifier

from tests.answers import IMPERSONAL
from tests.fake_slack.ids import BEARS, SIGNING_SECRET
from tests.fake_slack.workspace import payload
from tests.waiting import wait_for


@pytest.fixture
def request_to(served):
    served.launch("--http", "127.0.0.1:0", SLACK_SIGNING_SECRET=SIGNING_SECRET, SLACK_APP_TOKEN="")
    port = wait_for(lambda: re.search(r"Listening on http://127.0.0.1:(\d+)", served.log))[1]

    def request(path, body="", secret=SIGNING_SECRET, age=0, **more):
        timestamp = str(int(time.time()) - age)
        signature = SignatureVerifier(secret).generate_signature(timestamp=timestamp, body=body)
        kind = "json" if body.startswith("{") else "x-www-form-urlencoded"
        headers = {"X-Slack-Request-Timestamp": timestamp, "X-Slack-Signature": signature, **more}
        connection = HTTPConnection("127.0.0.1", int(port))
        connection.request(
            "POST" if body else "GET",
            path,
            body,
            {"Content-Type": f"application/{kind}", **headers},
        )
        with connection.getresponse() as response:
            return response.status, response.read().decode()

    return request


def test_signed_requests_are_answered(served, slack, request_to):
    challenge = json.dumps({"type": "url_verification", "challenge": "made-up"})
    assert "made-up" in request_to("/slack/events", challenge)[1]
    for body in (
        json.dumps(payload(3)),
        urlencode(payload(15)),
        urlencode({"payload": json.dumps(payload(16))}),
    ):
        assert request_to("/slack/events", body)[0] == 200

    assert served.reply(BEARS).headers == IMPERSONAL
    assert len(slack.posts()) == 4
    assert request_to("/healthz")[0] == 200
    assert served.stop() == 0


def test_unsigned_stale_and_huge_requests_are_refused(served, slack, request_to):
    event = json.dumps(payload(3))

    assert request_to("/slack/events", event, secret="wrong")[0] == 401
    assert request_to("/slack/events", event, age=400)[0] == 401
    assert request_to("/elsewhere")[0] == 404
    assert request_to("/slack/events", "{}", **{"Content-Length": "2000001"})[0] == 413
    served.settle()
    assert slack.posts() == []


def test_a_malformed_request_fails_alone_and_is_not_quoted(served, slack, request_to):
    event = payload(3)
    requests = [
        ('{"zebrawood', {}),
        ("payload=%7Bzebrawood", {}),
        ('{"a":' * 5000, {}),
        (json.dumps({**event, "authorizations": ["zebrawood"]}), {}),
        (json.dumps(event), {"X-Slack-Request-Timestamp": "zebrawood"}),
        (json.dumps(event), {"X-Slack-Signature": "v0=é"}),
    ]
    for body, headers in requests:
        status, text = request_to("/slack/events", body, secret="wrong", **headers)
        assert (status >= 400, "zebrawood" in text) == (True, False)
    served.settle()
    assert (slack.posts(), "zebrawood" in served.log) == ([], False)

    assert request_to("/slack/events", json.dumps(event))[0] == 200
    assert served.reply(BEARS).headers == IMPERSONAL


def test_it_refuses_to_start_without_a_signing_secret(served):
    served.launch("--http", "127.0.0.1:0")

    assert served.process.wait(30) == 1
    assert "SLACK_SIGNING_SECRET is not set" in served.log
