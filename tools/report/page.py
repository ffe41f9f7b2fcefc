"""Writes the page, and each of its figures and tables as files."""

import os
from collections import Counter
from pathlib import Path

import jinja2

from report import figures, style, tables
from report.summary import Json, Summary, rounded

DEBIAN_CHART_JS = "/usr/share/javascript/chart.js/chart.min.js"
MOST_ROWS = 200


def chart_js() -> str:
    """Empty if it is not installed, and the explorer then has only its table."""
    path = Path(os.environ.get("MEMGROVE_CHART_JS", DEBIAN_CHART_JS))
    return path.read_text(encoding="utf-8") if path.is_file() else ""


def explorer_data(summary: Summary) -> Json:
    points = summary.data["points"]
    measures = [
        {"name": name, "index": measure["index"], "heading": summary.heading(name)}
        for name, measure in summary.measures.items()
        if any(point["values"][measure["index"]] is not None for point in points)
    ]
    return {
        "points": points,
        "measures": measures,
        "axes": summary.data["axes"],
        "speed": summary.speed,
        "colours": {scheme: look[0] for scheme, look in style.SCHEMES.items()},
        "other_colour": style.OTHER[0],
    }


def write_report(summary: Summary, folder: Path) -> None:
    for name in ("figures", "tables"):
        (folder / name).mkdir()

    # The template calls these, so that the files are exactly what the page shows.
    def save_picture(picture: style.Picture) -> str:
        return picture.save(folder / "figures")

    def save_table(table: tables.Table) -> str:
        table.save(folder / "tables")
        return ""

    environment = jinja2.Environment(
        loader=jinja2.FileSystemLoader(Path(__file__).parent / "templates"),
        autoescape=True,
        undefined=jinja2.StrictUndefined,
        trim_blocks=True,
        lstrip_blocks=True,
    )
    environment.policies["json.dumps_kwargs"] = {"separators": (",", ":")}
    environment.filters["rounded"] = rounded
    page = environment.get_template("report.html").render(
        summary=summary,
        data=summary.data,
        statuses=Counter(point["status"] for point in summary.data["points"]),
        figures=figures,
        tables=tables,
        save_picture=save_picture,
        save_table=save_table,
        most_rows=MOST_ROWS,
        explorer=explorer_data(summary),
        chart_js=chart_js(),
    )
    (folder / "report.html").write_text(page, encoding="utf-8")
