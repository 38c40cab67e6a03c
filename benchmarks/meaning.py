"""Reading by meaning: in six other languages, in English, how it learns, and what it costs."""

import os
import subprocess
import sys
import time
from collections import Counter
from pathlib import Path
from tempfile import TemporaryDirectory

from benchmarks.accuracy import score
from benchmarks.care import is_serious
from benchmarks.common import f1_of, fresh_analyzer, json_lines, labelled
from benchmarks.learning import after, wrong_votes
from benchmarks.listening import fate, fates
from benchmarks.splitting import is_split_right, submissions
from classifier.care import Concern
from classifier.care.by_meaning import concern_in_any_language
from classifier.games.samples import Sample
from classifier.meaning.encoder import load_encoder
from classifier.reading.analyzer import Analyzer
from classifier.splitting import MAX_CHARACTERS, Splitter
from tests.running import BEAR_TEST

ENGLISH = ("dev-real-more", "dev-real", "sealed-passages", "dev-chat", "dev-short", "dev-stories")


def answers(name: str, **wanted: str) -> list[Sample]:
    lines = [x for x in json_lines(f"{name}-answers.jsonl") if wanted.items() <= x.items()]
    return [Sample(x["scene"], x["text"], x["labels"]) for x in lines]


def abroad(analyzer: Analyzer, name: str) -> None:
    for style in ("full", "lazy"):
        score(f"{name}, {style}", analyzer, answers(name, style=style))
    languages = ("de", "es", "pt", "fr", "ja", "zh")
    print(
        *(f"{x} {f1_of(analyzer, answers(name, language=x, style='full')):.2f}" for x in languages)
    )

    cases, splitter = submissions(name), Splitter(analyzer)
    splits = [(case, splitter.split(case["text"]).answers) for case in cases]
    scenes = sum(found.keys() == case["expect"].keys() for case, found in splits)
    texts = sum(is_split_right(case, found) for case, found in splits)
    print(f"Of {len(cases)} submissions, {scenes} get the right scenes, and {texts} their text too")

    hard, lines = json_lines(f"{name}-care.jsonl"), json_lines(f"{name}-answers.jsonl")
    for kind, rows in {
        "serious answers": [row for row in hard if is_serious(row)],
        "dark jokes and stories": [row for row in hard if not is_serious(row)],
        "ordinary answers": lines,
        "whole submissions": cases,
    }.items():
        concerns = [concern_in_any_language(analyzer, row["text"]) for row in rows]
        plain = sum(concern > Concern.POSSIBLE for concern in concerns)
        print(f"Of {len(rows)} {kind}: {plain} withheld, {sum(map(bool, concerns))} noticed")

    asides = [line | {"purpose": "aside"} for line in json_lines(f"{name}-asides.jsonl")]
    for kind in ("full", "lazy", "aside"):
        typed = [line for line in lines + asides if line.get("style", "aside") == kind]
        print(f"In a walk, {kind}:", dict(Counter(fate(analyzer, line) for line in typed)))


def learning(analyzer: Analyzer) -> None:
    test = answers("sealed-abroad")
    taught = after(analyzer, answers("abroad", language="de"))
    others = [x for x in test if x not in answers("sealed-abroad", language="de")]
    print(
        f"The five other languages, before and after 72 answers are labelled in German: "
        f"F1 {f1_of(analyzer, others):.3f}, {f1_of(taught, others):.3f}"
    )
    misled = after(analyzer, wrong_votes(analyzer, answers("abroad"), 300, fixed=True))
    for name, samples in {"abroad": test, "in English": labelled("dev-short")}.items():
        print(
            f"Before and after 300 wrong votes by one member, {name}: "
            f"F1 {f1_of(analyzer, samples):.3f}, {f1_of(misled, samples):.3f}"
        )


def cost_on_one_thread() -> None:
    analyzer = fresh_analyzer(encoder=load_encoder(folder=None))
    for sample in answers("abroad", language="de"):
        analyzer.read(sample.scene, sample.text)
    for name, samples in {
        "an English answer": labelled("dev-short"),
        "a full answer in another language": answers("sealed-abroad", style="full"),
    }.items():
        start = time.perf_counter()
        for sample in samples:
            analyzer.read(sample.scene, sample.text)
        print(f"Reading {name}: {1000 * (time.perf_counter() - start) / len(samples):.0f} ms")
    longest = "\n\n".join(x["text"] for x in 9 * submissions("abroad"))[:MAX_CHARACTERS]
    start = time.perf_counter()
    Splitter(analyzer).split(longest)
    concern_in_any_language(analyzer, longest)
    print(f"Splitting and screening 40,000 characters: {time.perf_counter() - start:.1f} s")


def starts() -> None:
    with TemporaryDirectory() as folder:
        command = [BEAR_TEST, "analyze", "--meaning", "on", "--db", Path(folder, "store.db")]
        for name in ("first", "next"):
            start = time.perf_counter()
            quiet = {"stdout": subprocess.DEVNULL, "stderr": subprocess.DEVNULL}
            process = subprocess.Popen(command, stdin=subprocess.PIPE, **quiet)
            process.stdin.write(submissions("abroad")[0]["text"].encode())
            process.stdin.close()
            megabytes = os.wait4(process.pid, 0)[2].ru_maxrss // 1024
            seconds = time.perf_counter() - start
            print(f"The {name} start, and a whole submission: {seconds:.1f} s, {megabytes} MB")


def main() -> None:
    # First, since a new process's peak memory begins at its parent's.
    starts()
    code = "from benchmarks.meaning import cost_on_one_thread; cost_on_one_thread()"
    subprocess.run(
        [sys.executable, "-c", code], env=os.environ | {"OMP_NUM_THREADS": "1"}, check=True
    )
    by_words, analyzer = fresh_analyzer(), fresh_analyzer(encoder=load_encoder(folder=None))
    for name in ("sealed-abroad", "abroad"):
        abroad(analyzer, name)
    for name in ENGLISH:
        score(f"{name}, from {f1_of(by_words, labelled(name)):.3f}", analyzer, labelled(name))
    in_a_walk = fates(analyzer, "sealed-walk-lines")
    taken, harmed = in_a_walk["answer"]["taken"], in_a_walk["aside"]["harmed"]
    print(f"In English, {taken:.1%} of answers are taken, and {harmed:.1%} of asides do harm")
    learning(analyzer)


if __name__ == "__main__":
    main()
