import pytest

from bot.tables.labelled import LabelledTables
from bot.tables.rows import Roles
from bot.tables.unlabelled import AnswerTables
from classifier.splitting import Splitter


@pytest.fixture(scope="session")
def saved(tmp_path_factory):
    path = tmp_path_factory.mktemp("tables") / "table"

    def save(data):
        path.write_bytes(data.encode() if isinstance(data, str) else data)
        return path

    return save


@pytest.fixture(scope="session")
def read_answers(analyzer, saved):
    def reader(named):
        return AnswerTables(analyzer.questionnaire, Splitter(analyzer), Roles(named))

    plain = reader({})
    return lambda data, named=None: (reader(named) if named else plain).read(saved(data))


@pytest.fixture(scope="session")
def read_archive(analyzer, saved):
    def read(data, named=None):
        tables = LabelledTables(analyzer.questionnaire, Roles(named))
        return tables.archive(tables.rows(saved(data), lambda remark: None))

    return read
