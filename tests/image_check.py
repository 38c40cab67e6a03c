"""Follows the Dockerfile without a container engine, and has the bot answer in the fake Slack.

It installs packages, so its name keeps it out of `make test`, and .ci/run asks for it.
A temporary folder stands in for the image's root. The base image and the user are not tried.
"""

import json
import os
import re
import shutil
import subprocess
import sys
from dataclasses import dataclass, field
from pathlib import Path

import pytest
import yaml

from tests.answers import WHOLE_WALK
from tests.conftest import ROOT
from tests.fake_slack.ids import MIRA
from tests.waiting import wait_for

# Read before any fixture clears the proxy settings, which pip may need.
BUILD_ENVIRONMENT = {name: value for name, value in os.environ.items() if name != "PYTHONPATH"}
ABSOLUTE_PATH = re.compile(r"(?<![^\s=\"])/")


@dataclass
class Image:
    folder: Path
    environment: dict = field(default_factory=lambda: {"PATH": os.defpath})
    command: list = field(default_factory=list)
    user: str = "root"
    volume: Path | None = None


def lines_of(name):
    lines = (ROOT / name).read_text().replace("\\\n", " ").splitlines()
    return [line for line in lines if line and not line.startswith("#")]


def copy(sources, target):
    for source in sources:
        assert f"!{source}" in lines_of(".dockerignore"), f".dockerignore leaves out {source}."
        if (ROOT / source).is_dir():
            shutil.copytree(ROOT / source, target, ignore=shutil.ignore_patterns("__pycache__"))
        else:
            shutil.copy(ROOT / source, target)


def run(command, folder):
    # Only root can give a folder away.
    command = re.sub(r" -o \d+ -g \d+", "", command)
    path = f"{Path(sys.executable).parent}:{os.defpath}"
    subprocess.run(
        command, shell=True, check=True, cwd=folder, env=BUILD_ENVIRONMENT | {"PATH": path}
    )


@pytest.fixture
def image(tmp_path):
    image = Image(tmp_path)
    for line in lines_of("Dockerfile"):
        instruction, rest = ABSOLUTE_PATH.sub(f"{tmp_path}/", line).split(maxsplit=1)
        match instruction:
            case "WORKDIR":
                image.folder = Path(rest)
                image.folder.mkdir(parents=True, exist_ok=True)
            case "COPY":
                *sources, target = rest.split()
                copy(sources, image.folder / target)
            case "RUN":
                run(rest, image.folder)
            case "ENV":
                name, value = rest.split("=", 1)
                image.environment[name] = value.replace("$PATH", image.environment["PATH"])
            case "USER":
                image.user = rest.partition(":")[0]
            case "VOLUME":
                image.volume = Path(rest)
            case "ENTRYPOINT" | "CMD":
                image.command += json.loads(rest)
            case _:
                assert instruction == "FROM", f"This check cannot follow {instruction}."
    return image


def test_the_installed_bot_answers_draws_and_stops(image, slack):
    environment = image.environment | slack.environment
    bot = subprocess.Popen(image.command, cwd=image.folder, env=environment)
    try:
        wait_for(lambda: slack.wire.connections or bot.poll() is not None)
        assert bot.poll() is None

        slack.say(MIRA, WHOLE_WALK)
        (reply,) = wait_for(lambda: slack.posts(MIRA))
        (picture,) = wait_for(lambda: [x for x in reply.content["blocks"] if x["type"] == "image"])
        assert slack.api.uploads[picture["slack_file"]["id"]].startswith(b"\x89PNG")

        bot.terminate()
        assert bot.wait(30) == 0
    finally:
        bot.kill()
        bot.wait()
    assert list(image.volume.glob("*.db")) == [Path(image.environment["BEAR_TEST_DB"])]
    assert image.user not in ("root", "0")


def test_compose_keeps_the_store_and_the_tokens_stay_out_of_git_and_the_image():
    (service,) = yaml.safe_load((ROOT / "compose.yaml").read_text())["services"].values()
    (volume,) = service["volumes"]

    assert f"VOLUME {volume.partition(':')[2]}" in lines_of("Dockerfile")
    assert service["env_file"] in lines_of(".gitignore")
    assert lines_of(".dockerignore")[0] == "*"
    assert f"!{service['env_file']}" not in lines_of(".dockerignore")
