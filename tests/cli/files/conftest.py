from types import SimpleNamespace

import pytest

from bot.cli.files import labelled
from bot.cli.files.answers import AnswerReader
from bot.cli.files.table import Table
from classifier.splitting import Splitter


@pytest.fixture(scope="session")
def table_of(tmp_path_factory):
    path = tmp_path_factory.mktemp("tables") / "table"

    def save(data, columns):
        path.write_bytes(data.encode() if isinstance(data, str) else data)
        return Table(path, columns)

    return save


def said_of(table):
    faults = [f"{place}: {fault}" for fault, places in table.faults.items() for place in places]
    return {"faults": faults, "remarks": table.remarks}


@pytest.fixture(scope="session")
def read_answers(analyzer, table_of):
    splitter = Splitter(analyzer)

    def read(data, columns=None):
        table = table_of(data, columns)
        entries = AnswerReader(analyzer.questionnaire, splitter, table).read()
        return SimpleNamespace(entries=entries, **said_of(table))

    return read


@pytest.fixture(scope="session")
def read_archive(analyzer, table_of):
    def read(data, columns=None):
        table = table_of(data, columns)
        rows = labelled.labelled_rows(analyzer.questionnaire, table)
        found = labelled.read_archive(analyzer.questionnaire, table, rows)
        return SimpleNamespace(samples=found.samples, unlabelled=found.unlabelled, **said_of(table))

    return read
