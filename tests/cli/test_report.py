import json
import math
import os
import re
from statistics import mean

import pytest
from browser import Browser
from conftest import SCHEMES
from sweeps import AWKWARD, SHORT, call, read_csv, repeat, rows, summary_of, sweep, value

SHIPPED = ["counters", "families", "iot", "masking", "papers", "tec"]
STUDY = f"""
description = {json.dumps(AWKWARD[3])}
seeds = 2
results = ["run", "attack", "crash"]
{SHORT}
attack.trials = 2
crash = {{ trials = 2, attacks = 1, requests = 20 }}
protection.size = "1MiB"
[sweep]
design = [
  {{ name = {json.dumps(AWKWARD[3])}, protection.scheme = "ae" }},
  {{ name = {json.dumps(AWKWARD[4])}, protection.scheme = "crystalor" }},
  {{ name = "_meas", protection.scheme = "meas-v2" }},
]
protection.arity = [8, 16]
traffic = [
  {{ name = "mix", label = "{AWKWARD[0]}" }},
  {{ name = "random", label = "{AWKWARD[1]}" }},
  {{ name = "stream", label = "{AWKWARD[2]}" }},
]
"""


def check_arithmetic(folder):
    summary = summary_of(folder, "--require", "protection=none")
    costs = {}
    for index in summary["meeting"]:
        design = summary["designs"][index]
        own = [row for row in rows(folder) if row["name"] == design["name"]]
        means = [mean(float(row["slowdown"]) for row in own[i : i + 2]) for i in (0, 2, 4)]
        assert value(summary, design, "slowdown") == pytest.approx(math.prod(means) ** (1 / 3))
        assert design["slowdowns"]["<script>"]["most"] == pytest.approx(
            max(float(row["slowdown"]) for row in own[:2])
        )
        costs[index] = [
            value(summary, design, m) for m in ("slowdown", "area_ge", "storage_percent")
        ]
    assert len(costs) == 6
    assert list(costs.values()) == sorted(costs.values())

    def beats(one, other):
        return one != other and all(a <= b for a, b in zip(one, other, strict=True))

    front = [i for i, own in costs.items() if not any(beats(c, own) for c in costs.values())]
    assert summary["front"] == front
    assert 1 < len(front) < 6

    for requirements, schemes in [
        ([], {"crystalor", "meas-v2"}),
        (["dpa_order=1"], {"meas-v2"}),
        (["recovery=1s"], {"crystalor"}),
        (["recovery=1us"], set()),
        (["storage=30"], {"crystalor"}),
        (["area=300000"], {"meas-v2"}),
        (["protection=integrity", "storage=13"], {"ae"}),
    ]:
        summary = summary_of(folder, *(f"--require={words}" for words in requirements))
        assert {summary["designs"][index]["scheme"] for index in summary["meeting"]} == schemes


def check_files(out):
    for name in ("pareto", "slowdown", "latency", "traffic", "hit-rates", "split-counters"):
        assert (out / f"figures/{name}.pdf").read_bytes().startswith(b"%PDF")
        assert "<svg" in (out / f"figures/{name}.svg").read_text()
    # Matplotlib notes each label in a comment.
    ticks = re.findall(r"<!-- (\S?\d\S*) -->", (out / "figures/split-counters.svg").read_text())
    assert min(float(tick.replace("\N{MINUS SIGN}", "-")) for tick in ticks) == 0
    inputs = {row["Input"] for row in read_csv(out / "tables/slowdown.csv")}
    assert inputs == {"<script>", "'=1+1", "a'; b_&%"}
    latex = (out / "tables/slowdown.tex").read_text()
    assert r"\textless{}script\textgreater{}" in latex
    assert r"a\textquotesingle{}; b\_\&\%" in latex
    assert r"\$\textbackslash{}bad\{\$\textbar{}" in latex
    markdown = (out / "tables/slowdown.md").read_text()
    assert r"\<script\>" in markdown
    assert {len(re.findall(r"(?<!\\)\|", line)) for line in markdown.splitlines()} == {6}
    replay = next(row for row in read_csv(out / "tables/attacks.csv") if row["Attack"] == "replay")
    for design, verdict in list(replay.items())[1:]:
        assert verdict == ("MISSED 4/4" if design.startswith(AWKWARD[3]) else "caught 4/4")


def check_page(folder, browser):
    page = folder / "out/report.html"
    browser.open(page)

    def count():
        return browser.value("document.getElementById('count').textContent").split(";")[0]

    def column(number):
        cells = f"document.querySelectorAll('#points td:nth-child({number})')"
        return browser.value(f"[...{cells}].map(cell => cell.textContent)")

    assert count() == "42 of 42 points"
    assert browser.value("document.scripts.length") == 3
    assert browser.value("[...document.images].every(image => image.naturalWidth > 0)")
    assert all(name in browser.value("document.body.innerText") for name in AWKWARD)

    browser.enter("select[name=input]", "=1+1")
    browser.enter("select[name=scheme]", "meas-v2")
    assert count() == "4 of 42 points"
    assert column(2) == ["=1+1"] * 4
    assert browser.value("chart.data.datasets.map(set => set.data.length)") == [4]
    rising = column(4)
    browser.value("document.querySelectorAll('#points th button')[3].click()")
    assert column(4) == rising[::-1] == sorted(rising, key=float, reverse=True)
    browser.enter("#search", "arity 16")
    browser.enter("#up", "sim_time_ns")
    assert count() == "2 of 42 points"

    browser.value("chart.canvas.scrollIntoView()")
    x, y, time = browser.value(
        "{ const box = chart.canvas.getBoundingClientRect();"
        "const mark = chart.getDatasetMeta(0).data[0];"
        "[box.x + mark.x - 1, box.y + mark.y, chart.data.datasets[0].data[0].y] }"
    )
    browser.click(x, y)
    command = browser.value("document.getElementById('command').textContent")
    assert repeat(folder, command)["sim_time_ns"] == pytest.approx(time, rel=1e-12)
    # A user's own scheme has no colour of its own, and is drawn all the same.
    browser.value("state.shown[0].scheme = 'mine', showChart()")
    assert "mine" in browser.value("chart.data.datasets.map(set => set.label)")
    assert browser.requests() == [page.as_uri()]
    assert browser.complaints() == []


def test_a_report_on_a_sweep(tmp_path):
    sweep(tmp_path, STUDY)
    check_arithmetic(tmp_path)
    call(tmp_path, "report", "out")
    check_files(tmp_path / "out")
    with Browser(tmp_path / "profile") as browser:
        check_page(tmp_path, browser)


def test_a_report_on_a_comparison_replaces_only_its_own_files(tmp_path, memgrove):
    compared = memgrove("compare", "--traffic", "mix", traffic__requests=300).result["designs"]
    out = tmp_path / "result-report"
    (out / "figures").mkdir(parents=True)
    for name in ("mine.pdf", "stale.pdf", "pareto.pdf"):
        (out / "figures" / name).write_text("mine")
    assert "not from an earlier report" in call(tmp_path, "report", "result.json", status=2)
    assert len(list(out.rglob("*"))) == 4

    (out / ".report-files").write_text("figures/stale.pdf\nfigures/pareto.pdf\n../result.json\n")
    call(tmp_path, "report", "result.json")
    assert (out / "figures/mine.pdf").read_text() == "mine"
    assert (tmp_path / "result.json").exists()
    assert not (out / "figures/stale.pdf").exists()
    best = min(compared[1:], key=lambda design: design["slowdown"])
    first = read_csv(out / "tables/best.csv")[0]
    assert first["Design"] == best["name"]
    assert float(first["Slowdown (×, simulated)"]) == pytest.approx(best["slowdown"])


@pytest.mark.parametrize(("ending", "status"), [("KILL", -9), ("INT", 1)])
def test_a_report_that_is_stopped_leaves_the_folder_as_it_was(tmp_path, ending, status):
    sweep(tmp_path, "format = 1")
    before = set((tmp_path / "out").rglob("*"))
    python, temporary = tmp_path / "python", tmp_path / "temporary"
    python.write_text(f'#!/bin/sh\necho half > "$4/report.html"\nkill -{ending} $PPID\n')
    python.chmod(0o755)
    temporary.mkdir()
    environment = os.environ | {"MEMGROVE_PYTHON": str(python), "TMPDIR": str(temporary)}
    call(tmp_path, "report", "out", status=status, env=environment)
    assert set((tmp_path / "out").rglob("*")) == before
    assert ending == "KILL" or not any(temporary.iterdir())


def test_a_missing_python_or_sweep_is_explained(tmp_path):
    assert "neither" in call(tmp_path, "report", ".", status=2)
    sweep(tmp_path, "format = 1")
    environment = os.environ | {"MEMGROVE_PYTHON": "no-such-python"}
    assert "matplotlib" in call(tmp_path, "report", "out", status=1, env=environment)


@pytest.mark.parametrize(("key", "value"), [("jobs", 1), ("points", [{}]), ("quoted", None)])
def test_a_damaged_sweep_is_refused_by_name(tmp_path, key, value):
    sweep(tmp_path, "format = 1")
    manifest = tmp_path / "out/sweep.json"
    manifest.write_text(json.dumps(json.loads(manifest.read_text()) | {key: value}))
    assert "out is damaged" in call(tmp_path, "report", "out", status=2)
    if key != "quoted":
        assert "is damaged" in call(tmp_path, "sweep", manifest, "-o", "out", status=2)


def test_a_result_without_its_masking_is_refused(tmp_path):
    sweep(tmp_path, "format = 1")
    (path,) = tmp_path.glob("out/jobs/*/result.json")
    result = json.loads(path.read_text())
    result["config"]["engine"]["masking"] = ""
    path.write_text(json.dumps(result))
    assert "out is damaged" in call(tmp_path, "report", "out", status=2)


def test_quoted_figures_get_their_errors(tmp_path):
    study = """
        set.protection.size = "4KiB"
        sweep.protection.arity = [2, 8, 64]
        [[quoted]]
        measure = "depth"
        values = [6, 4, nan]
        [[quoted]]
        measure = "depth"
        where.protection.arity = 8
        over.protection.arity = 2
        as = "saving"
        values = [50]
        [[quoted]]
        measure = "depth"
        take = "least"
        of = "arity"
        values = [32]
    """
    sweep(tmp_path, study)
    quoted = summary_of(tmp_path)["quoted"]
    found = [[(row["ours"], row["error_percent"]) for row in quote["rows"]] for quote in quoted]
    assert found[0] == [(6, 0), (2, -50), (1, None)]
    assert found[1] == [pytest.approx((200 / 3, 100 / 3))]
    assert found[2] == [(64, 100)]
    assert (quoted[0]["equal"], quoted[0]["largest_error_percent"]) == (1, -50)


@pytest.mark.parametrize("study", SHIPPED)
def test_the_shipped_studies_are_valid(tmp_path, study):
    assert " 0 invalid" in call(tmp_path, "sweep", study, "--dry-run")


def test_every_scheme_is_reported_and_an_area_without_rtl_is_unknown(tmp_path, memgrove):
    axes = f'protection.scheme = {json.dumps(SCHEMES)}\ntiming = ["lt", "at"]\ntraffic = ["mix"]'
    sweep(tmp_path, f"{SHORT}[sweep]\n{axes}")
    call(tmp_path, "report", "out")
    by_scheme = {row["protection.scheme"]: row for row in rows(tmp_path)}
    for scheme in ("tec", "merkle", "bonsai"):
        assert by_scheme[scheme]["area_ge"] == by_scheme[scheme]["area_over_cores"] == ""
        assert "unknown" in memgrove("cost", protection__scheme=scheme).out
    assert "is unknown, so the left panel lacks" in (tmp_path / "out/report.html").read_text()

    lbbb = by_scheme["lbbb"]
    unit, core = memgrove("cost", protection__scheme="lbbb").result["hardware"]["units"][0][
        "blocks"
    ]
    assert float(lbbb["area_over_cores"]) == pytest.approx(
        1 + unit["gate_equivalents"] / core["gate_equivalents"]
    )
    assert float(lbbb["flip_flops"]) == unit["flip_flops"] + core["flip_flops"]
    assert float(lbbb["verify_over_core"]) == pytest.approx(float(lbbb["verify_cycles"]) / 10)


def test_a_report_shows_leakage(tmp_path):
    study = (
        'results = ["leak"]\n[set]\nleak = { traces = 200, writes = 100 }\nengine.core = "round"'
    )
    sweep(tmp_path, study + '\nprotection.scheme = "sit"')
    call(tmp_path, "report", "out")
    leak = json.loads(next(tmp_path.glob("out/jobs/leak-*/result.json")).read_text())
    (row,) = read_csv(tmp_path / "out/tables/leakage.csv")
    assert float(row["First-order |t| (simulated)"]) == pytest.approx(leak["max_t"][0])
    assert (tmp_path / "out/figures/tvla-first-order.pdf").exists()
    assert (tmp_path / "out/figures/key-rank-core.pdf").exists()
