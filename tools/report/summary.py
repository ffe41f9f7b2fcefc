"""The summary that docs/reports.md describes, and how its numbers and names read."""

import json
import re
from pathlib import Path
from typing import Any

Json = dict[str, Any]


class Summary:
    def __init__(self, path: Path) -> None:
        self.data: Json = json.loads(path.read_text(encoding="utf-8", errors="replace"))
        self.measures: Json = {
            measure["name"]: {**measure, "index": index}
            for index, measure in enumerate(self.data["measures"])
        }
        self.speed: str = self.data["speed"]
        self.designs: list[Json] = self.data["designs"]
        self.ranked = [d for d in self.designs if d["complete"] and not d["baseline"]]
        self.meeting = [self.designs[index] for index in self.data["meeting"]]
        self.front = [self.designs[index] for index in self.data["front"]]
        self.featured = [{**self.designs[more["design"]], **more} for more in self.data["featured"]]

    def value(self, design: Json, measure: str) -> Any:
        return design["values"][self.measures[measure]["index"]]

    def having(self, measure: str) -> list[Json]:
        """The featured designs that have it."""
        return [design for design in self.featured if self.value(design, measure) is not None]

    def heading(self, measure: str) -> str:
        """Such as "Area (GE, synthesised)"."""
        known = self.measures[measure]
        return f"{known['label']} ({', '.join(filter(None, [known['unit'], known['source']]))})"


def rounded(number: float | None) -> str:
    if number is None:
        return "–"
    if abs(number) >= 1e9:
        return f"{number:.3e}"
    return f"{number:,.0f}" if abs(number) >= 1000 else f"{number:.4g}"


def printable(text: str) -> str:
    return re.sub(r"[\x00-\x1f\x7f]", " ", text)


def file_name(text: str) -> str:
    return re.sub(r"[^a-z0-9]+", "-", text.lower()).strip("-")[:60]
