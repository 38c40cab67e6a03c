"""The statistics, as charts and tables or as text."""

from bot.reports.statistics import TITLE, Figures, Table
from bot.slack.markup import Json
from bot.slack.views import blocks

_MOST_ROWS = 101
_ROWS_A_PAGE = 12


def figures_blocks(figures: Figures, words: Table | None, charts: bool) -> list[Json]:
    """Only a reader gets the telling `words`, and only a reader is shown people's ids."""
    tables = figures.tables(with_voters=words is not None)
    if words and len(words) > 1:
        tables["Telling words"] = words[:_MOST_ROWS]
    summary = "\n".join([f"*{figures.verdict()}*", *figures.lines()])
    body = [blocks.header(TITLE), blocks.section(summary)]
    if charts and figures.weeks:
        body.append(_trend(figures))
    for title, table in tables.items():
        body += [_table(title, table)] if charts else _table_as_text(title, table)
    return body


def _trend(figures: Figures) -> Json:
    points = [
        {"label": w.monday, "value": round(100 * w.unaided / w.answers)} for w in figures.weeks
    ]
    axes = {
        "categories": [w.monday for w in figures.weeks],
        "x_label": "Week of",
        "y_label": "Per cent",
    }
    chart = {
        "type": "bar",
        "series": [{"name": "Read unaided", "data": points}],
        "axis_config": axes,
    }
    return {"type": "data_visualization", "title": "Answers read unaided", "chart": chart}


def _table(title: str, table: Table) -> Json:
    rows = [[{"type": "raw_text", "text": cell} for cell in row] for row in table]
    return {"type": "data_table", "caption": title, "page_size": _ROWS_A_PAGE, "rows": rows}


def _table_as_text(title: str, table: Table) -> list[Json]:
    heading, *rows = [" · ".join(row) for row in table]
    lines = blocks.sections("\n".join(rows), blocks.plain_section)
    return [blocks.section(f"*{title}* ({heading.lower()})"), *lines]
