"""The manual is current: its commands run, its links lead somewhere, and its reference is fresh."""

import json
import os
import re
import shutil
import subprocess
import sys

import pytest
from conftest import BUILD, MEMGROVE, ROOT

PAGES = [*ROOT.glob("*.md"), *(ROOT / "docs").glob("*.md")]
FENCED = re.compile(r"^```(\w*)\n(.*?)^```", re.MULTILINE | re.DOTALL)
# The README's slow commands, cut short.
SHORTENED = f"""
case $1 in
  compare) less=(--set run.limit=20000) ;;
  attack) less=(--set attack.trials=2) ;;
  sweep) less=(--shard 1/60) ;;
esac
exec '{MEMGROVE}' "$1" "${{less[@]}}" "${{@:2}}"
"""


def write_script(path, text):
    path.parent.mkdir(parents=True, exist_ok=True)
    path.write_text(f"#!/usr/bin/env bash\n{text}\n")
    path.chmod(0o755)


def follow(page, folder, **environment):
    """Runs all of a page's commands, in order and in one shell."""
    blocks = [text for kind, text in FENCED.findall((ROOT / page).read_text()) if kind == "sh"]
    # The shell's own -e overlooks a failure before &&.
    script = "".join(blocks).replace(" && ", "\n")
    environment = os.environ | {"MEMGROVE_PYTHON": sys.executable} | environment
    done = subprocess.run(["bash", "-euxc", script], cwd=folder, env=environment, timeout=600,
                          stdin=subprocess.DEVNULL, capture_output=True, text=True)  # fmt: skip
    assert done.returncode == 0, done.stderr


def test_the_commands_of_the_readme(tmp_path):
    # tools/check is what runs this test, and by now it has set up and built.
    for done_already in ("tools/check", "tools/setup", "path/cmake"):
        write_script(tmp_path / done_already, "true")
    shutil.copy(ROOT / "tools/demo", tmp_path / "tools")
    write_script(tmp_path / "build/bin/memgrove", SHORTENED)
    (tmp_path / "mine.c").write_text('#include <stdio.h>\nint main(void) { puts("mine"); }\n')
    follow("README.md", tmp_path, PATH=f"{tmp_path}/path:{os.environ['PATH']}")
    assert "Crystalor" in (tmp_path / "build/demo/report.html").read_text()
    assert (tmp_path / "families/report.html").exists()


def test_the_first_study_ends_as_its_page_says(tmp_path):
    (tmp_path / "build").mkdir()
    (tmp_path / "build/bin").symlink_to(BUILD / "bin")
    follow("docs/first-study.md", tmp_path)

    def meeting(name):
        summary = json.loads((tmp_path / "build/first-study" / name).read_text())
        return [summary["designs"][index]["name"].split(",")[0] for index in summary["meeting"]]

    assert meeting("answer.json")[0] == "ELM split"
    assert set(meeting("answer.json")) == {"ELM split", "Crystalor"}
    assert set(meeting("durable.json")) == {"Crystalor"}


def prose_of(page):
    return FENCED.sub("", page.read_text())


def anchors_of(page):
    headings = re.findall(r"^#+ (.*)", prose_of(page), re.MULTILINE)
    return {re.sub(r"[^\w -]", "", heading.lower()).replace(" ", "-") for heading in headings}


def broken_links(page):
    for link in re.findall(r"\]\((?!\w+:)([^)]*)\)", prose_of(page)):
        name, _, anchor = link.partition("#")
        target = page.parent / name if name else page
        if not target.exists() or (anchor and anchor not in anchors_of(target)):
            yield link


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)
def test_every_link_resolves(page):
    assert list(broken_links(page)) == []


def test_a_broken_link_is_noticed(tmp_path):
    page = tmp_path / "page.md"
    page.write_text("# A `b`, c\n[1](#a-b-c) [2](page.md#d) [3](gone.md)\n```sh\n# d\n```\n")
    assert list(broken_links(page)) == ["page.md#d", "gone.md"]


def test_the_reference_is_current():
    generated = subprocess.check_output([sys.executable, ROOT / "tools/reference", MEMGROVE])
    remedy = "run tools/reference > docs/reference.md"
    assert (ROOT / "docs/reference.md").read_text() == generated.decode(), remedy
