"""The tables, and their forms as CSV, Markdown and LaTeX. In each, users' names stay text."""

import csv
import re
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from report.summary import Json, Summary, file_name, printable, rounded

MOST_BEST = 10
LATEX = {
    **{character: "\\" + character for character in "&%$#_{}"},
    **{character: "{" + character + "}" for character in "[]*"},
    "\\": r"\textbackslash{}",
    "~": r"\textasciitilde{}",
    "^": r"\textasciicircum{}",
    "<": r"\textless{}",
    ">": r"\textgreater{}",
    "|": r"\textbar{}",
    "'": r"\textquotesingle{}",
    "×": r"$\times$",
    "–": "--",
}


@dataclass
class Table:
    name: str
    caption: str
    heading: list[str]
    # Text, numbers, and None for no figure.
    rows: list[list[Any]]

    def is_numeric(self, column: int) -> bool:
        return not any(isinstance(row[column], str) for row in self.rows)

    def cells(self) -> list[list[str]]:
        return [[printable(c) if isinstance(c, str) else rounded(c) for c in r] for r in self.rows]

    def save(self, folder: Path) -> None:
        with (folder / f"{self.name}.csv").open("w", encoding="utf-8", newline="") as file:
            rows = [self.heading, *self.rows]
            csv.writer(file).writerows([no_formula(cell) for cell in row] for row in rows)
        (folder / f"{self.name}.md").write_text(self.markdown(), encoding="utf-8")
        (folder / f"{self.name}.tex").write_text(self.latex(), encoding="utf-8")

    def escaped(self, escape: Any) -> list[list[str]]:
        return [[escape(printable(cell)) for cell in row] for row in [self.heading, *self.cells()]]

    def markdown(self) -> str:
        rows = self.escaped(lambda text: re.sub(r"([\\`*_\[\]<>|&~$#!])", r"\\\1", text))
        rows.insert(1, ["--:" if self.is_numeric(c) else "---" for c in range(len(self.heading))])
        return "".join(f"| {' | '.join(row)} |\n" for row in rows)

    def latex(self) -> str:
        rows = self.escaped(lambda text: text.translate(str.maketrans(LATEX)))
        heading, *body = [" & ".join(row) + r" \\" for row in rows]
        columns = "".join("r" if self.is_numeric(c) else "l" for c in range(len(self.heading)))
        lines = [rf"\begin{{tabular}}{{{columns}}}", r"\hline", heading, r"\hline", *body]
        return "\n".join([*lines, r"\hline", r"\end{tabular}", ""])


def no_formula(cell: Any) -> Any:
    return "'" + cell if isinstance(cell, str) and cell.startswith(tuple("=+-@\t\r")) else cell


def designs_table(summary: Summary, name: str, caption: str, designs: list[Json]) -> Table:
    wanted = [summary.speed, "area_ge", "storage_percent", "on_chip_bits", "recovery_ms"]
    measures = [m for m in wanted if any(summary.value(d, m) is not None for d in designs)]
    heading = ["Design", *map(summary.heading, measures), "Protection", "DPA order"]
    rows = [
        [d["name"], *(summary.value(d, m) for m in measures), d["protection"], d["dpa_order"]]
        for d in designs
    ]
    if any(design["unmet"] for design in designs):
        heading.append("Fails")
        rows = [[*row, design["unmet"]] for row, design in zip(rows, designs, strict=True)]
    return Table(name, caption, heading, rows)


def answers(summary: Summary) -> list[Table]:
    families = [design for design in summary.featured if not design["baseline"]]
    unranked = [
        [d["name"], d["unranked"]] for d in summary.designs if d["unranked"] and not d["baseline"]
    ]
    return [
        designs_table(summary, "best", "The fastest designs", summary.meeting[:MOST_BEST]),
        designs_table(summary, "pareto-front", "The Pareto front", summary.front),
        designs_table(summary, "families", "The best of each family", families),
        Table("unranked", "Designs that are not ranked", ["Design", "Because"], unranked),
    ]


def slowdowns(summary: Summary) -> Table:
    rows = [
        [design["name"], name, own["mean"], own["least"], own["most"]]
        for design in summary.featured
        if not design["baseline"]
        for name, own in design["slowdowns"].items()
    ]
    heading = ["Design", "Input", "Mean slowdown (×, simulated)", "Least", "Most"]
    return Table("slowdown", "Spread over the seeds", heading, rows)


def verdict(counts: Json | None) -> str:
    if not counts or not counts["trials"]:
        return "–"
    if counts["undetected"]:
        return f"MISSED {counts['undetected']:.0f}/{counts['trials']:.0f}"
    if counts["detected"]:
        return f"caught {counts['detected']:.0f}/{counts['trials']:.0f}"
    return "harmless"


def attacks(summary: Summary) -> Table:
    designs = [design for design in summary.featured if design["attacks"]]
    kinds = dict.fromkeys(kind for design in designs for kind in design["attacks"])
    rows = [[kind, *(verdict(d["attacks"].get(kind)) for d in designs)] for kind in kinds]
    caption = "Attacks (simulated). A trial that is neither caught nor missed did no harm."
    return Table("attacks", caption, ["Attack", *(design["name"] for design in designs)], rows)


def crashes(summary: Summary) -> Table:
    fields = ["trials", "recovered", "lost_writes", "torn_lines"]
    rows = [
        [d["name"], *(d["crashes"][field] for field in fields), summary.value(d, "recovery_ms")]
        for d in summary.featured
        if d["crashes"]
    ]
    heading = ["Design", "Cuts", "Recovered", "Lost writes", "Torn lines"]
    return Table(
        "crashes", "Power cuts (simulated)", [*heading, summary.heading("recovery_ms")], rows
    )


def leakage(summary: Summary) -> Table:
    measures = ["max_t1", "max_t2", "core_key_bytes_recovered", "key_bytes_recovered"]
    measures += [summary.speed, "area_ge"]
    rows = [
        [d["name"], d["leak"]["core"]["name"], d["leak"]["core"]["traces"]]
        + [summary.value(d, measure) for measure in measures]
        for d in summary.featured
        if d["leak"]
    ]
    heading = ["Design", "Core", "Traces", *map(summary.heading, measures)]
    caption = (
        "Leakage, and the cost of masking. No count of key bytes is given where the attack does "
        "not fit the design at all, which is no sign of resistance."
    )
    return Table("leakage", caption, heading, rows)


def quote_table(number: int, quote: Json) -> Table:
    unit = f"{quote['unit']}, " if quote["unit"] else ""
    heading = ["Point", f"Ours ({unit}{quote['source']})", f"Paper ({unit}quoted)", "Error (%)"]
    rows = [[r["label"], r["ours"], r["theirs"], r["error_percent"]] for r in quote["rows"]]
    return Table(f"quoted-{number}-{file_name(quote['title'])}", "Each row", heading, rows)


def quotes(summary: Summary) -> Table:
    rows = []
    for quote in summary.data["quoted"]:
        only = quote["rows"][0] if len(quote["rows"]) == 1 else {}
        counts = [len(quote["rows"]), quote["equal"]] if quote["rows"] else [None, None]
        figures = [only.get("ours"), only.get("theirs"), quote["largest_error_percent"]]
        rows.append([quote["title"], quote["source"] or "not produced", *counts, *figures])
    heading = ["Figure", "Ours is", "Rows", "Equal", "Ours", "Paper", "Largest error (%)"]
    return Table("quoted", "Overview", heading, rows)


def unfinished(summary: Summary, statuses: list[str], name: str, caption: str) -> Table:
    rows = [
        [p["name"], p["axes"].get("input", ""), p["axes"].get("seed", "")]
        + [p["status"], p["reason"], p["job"]]
        for p in summary.data["points"]
        if p["status"] in statuses
    ]
    return Table(name, caption, ["Design", "Input", "Seed", "Status", "Reason", "Job"], rows)


def flattened(config: Json, prefix: str = "") -> dict[str, str]:
    settings: dict[str, str] = {}
    for key, value in config.items():
        is_section = isinstance(value, dict)
        settings |= flattened(value, f"{key}.") if is_section else {prefix + key: str(value)}
    return settings


def configurations(summary: Summary) -> list[Table]:
    designs = [design for design in summary.featured if not design["baseline"]]
    settings = [flattened(design["config"]) for design in designs]
    # These come from each design's cost, which knows nothing of its runs and trials.
    apart = ("seed", "run.", "traffic.", "trace.", "attack.", "crash.", "leak.", "tamper.")
    keys = [key for key in (settings[0] if settings else []) if not key.startswith(apart)]
    differing = [key for key in keys if len({own[key] for own in settings}) > 1]
    rows = [[key, *(own[key] for own in settings)] for key in differing]
    shared = [[key, settings[0][key]] for key in keys if key not in differing]
    heading = ["Setting", *(design["name"] for design in designs)]
    return [
        Table("differences", "Settings that differ", heading, rows),
        Table("settings", "Settings that they share", ["Setting", "Value"], shared),
    ]
