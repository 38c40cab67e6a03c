"""A bare Bolt app that only echoes: the floor that the bot's times are compared with."""

import os

from slack_bolt import App, Say
from slack_bolt.adapter.socket_mode import SocketModeHandler
from slack_sdk import WebClient

if __name__ == "__main__":
    app = App(client=WebClient(os.environ["SLACK_BOT_TOKEN"], os.environ["SLACK_API_URL"]))

    @app.event("message")
    def echo(event: dict, say: Say) -> None:
        say(event["text"], unfurl_links=False, unfurl_media=False)

    SocketModeHandler(app, os.environ["SLACK_APP_TOKEN"]).start()
