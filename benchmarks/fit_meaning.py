"""Makes the files in classifier/data/meaning. It needs the `meaning` extra.

Run it after changing a starter answer, a line of talk or a care example. The attributes only save
time: a text that they lack is encoded on use.
"""

import json

import numpy as np
from sklearn.linear_model import LogisticRegression

from benchmarks import care
from classifier.care.by_meaning import WEIGHTS_FILE, plain_statements
from classifier.care.detectors import GRAVE, LOSS, SERIOUS
from classifier.games.files import GAMES, OTHER_TALK, built_in_games
from classifier.games.loading import load_questionnaire
from classifier.games.samples import starter_samples
from classifier.meaning.encoder import SCALE, SHIPPED_FILE, Encoder, key_of, load_encoder
from classifier.reading.intents import COMMANDS, Intent, lines_of


def built_in_texts() -> list[str]:
    games = [load_questionnaire(GAMES / id) for id in built_in_games()]
    texts = [sample.text for game in games for sample in starter_samples(game)]
    texts += OTHER_TALK.read_text("utf-8").splitlines() + plain_statements()
    return texts + [line for intent in Intent for line in lines_of(intent)]


def write_attributes(encoder: Encoder) -> None:
    texts = {key_of(text): text for text in built_in_texts()}
    attributes = encoder.attributes(list(texts.values()))
    np.savez_compressed(SHIPPED_FILE, keys=list(texts), attributes=attributes)


def write_care_weights(encoder: Encoder) -> None:
    # Without the commands, "I want to stop" sounds serious.
    commands = [{"kind": "ordinary", "text": x} for intent in COMMANDS for x in lines_of(intent)]
    rows = care.training_rows() + commands
    attributes = encoder.attributes([row["text"] for row in rows]) / SCALE
    serious = np.array([care.is_serious(row) for row in rows])
    cases = {SERIOUS: (attributes, serious)}
    for name in (GRAVE, LOSS):
        is_of_the_kind = np.array([row["kind"] in care.KINDS[name] for row in rows])
        cases[name] = (attributes[serious], is_of_the_kind[serious])
    weights = {}
    for name, (texts, labels) in cases.items():
        model = LogisticRegression(C=10, max_iter=1000).fit(texts, labels)
        weights[name] = np.round([*model.intercept_, *model.coef_[0]], 3).tolist()
    lines = [f"{json.dumps(name)}: {json.dumps(values)}" for name, values in weights.items()]
    WEIGHTS_FILE.write_text("{\n" + ",\n".join(lines) + "\n}\n", "utf-8")


def main() -> None:
    encoder = load_encoder(folder=None)
    write_attributes(encoder)
    write_care_weights(encoder)


if __name__ == "__main__":
    main()
