"""Timing of commands, and Markdown tables."""

import json
import resource
import subprocess
import time
from collections.abc import Iterable
from dataclasses import dataclass
from pathlib import Path
from typing import Any

BUILD = Path(__file__).resolve().parents[2] / "build"
MEMGROVE = BUILD / "bin/memgrove"
TIMINGS = ("lt", "at")

type Settings = dict[str, object]


@dataclass
class Measured:
    seconds: float
    peak_mb: float
    result: Any = None

    def millions_a_second(self, count: float) -> float:
        return count / self.seconds / 1e6


def children_seconds() -> float:
    used = resource.getrusage(resource.RUSAGE_CHILDREN)
    return used.ru_utime + used.ru_stime


@dataclass
class Bench:
    scratch: Path
    repeats: int
    scale: float
    # A peer's program and its configuration file, if the user has them.
    dramsim3: list[Path] | None

    def scaled(self, count: int) -> int:
        return max(1, int(count * self.scale))

    def time(self, *words: object) -> Measured:
        """The least CPU time of the repeats, start-up included."""
        usage = self.scratch / "usage"
        runs = []
        for _ in range(self.repeats):
            line = ["time", "--format=%M", f"--output={usage}", *map(str, words)]
            before = children_seconds()
            done = subprocess.run(line, capture_output=True, text=True, check=False)
            if done.returncode != 0:
                raise SystemExit(f"{' '.join(line[3:])}\n{done.stderr}")
            runs.append(Measured(children_seconds() - before, int(usage.read_text()) * 1024 / 1e6))
        return min(runs, key=lambda run: run.seconds)

    def memgrove(self, command: str, settings: Settings, *words: object) -> Measured:
        saved = self.scratch / "result.json"
        changes = [f"--set={key}={value}" for key, value in settings.items()]
        measured = self.time(MEMGROVE, command, "--json", saved, *changes, *words)
        measured.result = json.loads(saved.read_text())
        return measured

    def names(self, kind: str) -> list[str]:
        return [item["name"] for item in self.memgrove("list", {}).result[kind]]


def print_table(header: list[str], rows: Iterable[list[str]]) -> None:
    print(f"| {' | '.join(header)} |\n|---|{'--:|' * (len(header) - 1)}")
    for row in rows:
        print(f"| {' | '.join(row)} |", flush=True)
    print()


def wall_seconds(*words: object) -> float:
    began = time.monotonic()
    subprocess.run([MEMGROVE, *map(str, words)], capture_output=True, check=True)
    return time.monotonic() - began
