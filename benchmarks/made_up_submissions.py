"""Submissions put together from starter answers, to fit the splitter's weights on."""

import random
import re
from collections.abc import Iterator

from classifier.games.samples import Sample, starter_samples
from classifier.reading.analyzer import Analyzer
from classifier.reading.evaluation import without
from classifier.splitting import Splitter
from classifier.splitting.mentions import Role
from classifier.splitting.wording import Wording

# Of each of the three kinds: together, about as many as the written cases.
NUMBER = 80
# An answer with its noun swapped sounds just like its scene, as a horse does like a bear.
LOOK_ALIKES = {
    "cup": ("vase", "box"),
    "key": ("knife", "coin"),
    "bear": ("horse", "deer", "fox"),
    "wall": ("house", "cube"),
}


def made_up_cases(analyzer: Analyzer) -> Iterator[tuple[Splitter, dict]]:
    """Each with a splitter whose topic model has not learned its answers."""
    chance, wording = random.Random(0), Wording(analyzer.questionnaire)
    starter = list(starter_samples(analyzer.questionnaire))
    held_out = chance.sample(starter, len(starter) // 4)
    splitter = Splitter(without(analyzer, held_out))
    held_out = [sample for sample in held_out if not _finds_something_else(sample, wording)]
    named = [sample for sample in held_out if _opens_with_its_name(sample, wording)]
    for _ in range(NUMBER):
        yield splitter, _lone_answer(chance.choice(held_out), chance)
        yield splitter, _list(held_out, list(analyzer.questionnaire.scenes), chance)
        yield splitter, _story(named, chance)


def _finds_something_else(sample: Sample, wording: Wording) -> bool:
    """Such an answer could fairly be split in two."""
    mentions = wording.mentions(sample.text)
    return any(m.thing != sample.scene and m.role == Role.INTRODUCED for m in mentions)


def _opens_with_its_name(sample: Sample, wording: Wording) -> bool:
    mentions = wording.mentions(sample.text.partition(". ")[0])
    return any(m.thing == sample.scene and m.role > Role.PASSING for m in mentions)


def _lone_answer(sample: Sample, chance: random.Random) -> dict:
    text = sample.text.replace(". ", chance.choice([". ", ".\n"]))
    return {"text": text, "expect": {sample.scene: [text]}, "never": []}


def _list(samples: list[Sample], scenes: list[str], chance: random.Random) -> dict:
    if chance.random() < 0.5:
        scenes = sorted(chance.sample(scenes, chance.randint(2, len(scenes))), key=scenes.index)
    expect = {}
    for scene in scenes:
        texts = chance.sample([sample.text for sample in samples if sample.scene == scene], 2)
        expect[scene] = [min(texts, key=len)]
    marker = chance.choice(["{}. ", ""])
    lines = [marker.format(i) + text for i, [text] in enumerate(expect.values(), 1)]
    return {"text": "\n".join(lines), "expect": expect, "never": []}


def _story(samples: list[Sample], chance: random.Random) -> dict:
    case: dict = {"expect": {}, "never": []}
    passages = []
    is_brief = chance.random() < 0.3
    for scene, text in {sample.scene: sample.text for sample in chance.sample(samples, 5)}.items():
        passage = (text.partition(". ")[0] if is_brief else text).rstrip(".") + "."
        if re.search(rf"\b{scene}\b", passage) and scene in LOOK_ALIKES and chance.random() < 0.4:
            passage = re.sub(rf"\b{scene}\b", chance.choice(LOOK_ALIKES[scene]), passage)
            case["never"].append(passage)
        else:
            case["expect"][scene] = [passage]
        passages.append(passage)
    return case | {"text": chance.choice([" ", "\n\n"]).join(passages)}
