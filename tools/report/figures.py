"""Each function yields its pictures, or none if the study has nothing for them."""

from collections.abc import Iterator
from typing import Any

from matplotlib.lines import Line2D

from report import style
from report.style import Picture, panels
from report.summary import Json, Summary, file_name, rounded

MOST_INPUTS = 12
# Parts of a whole are told apart by shade and hatching, since colours mean schemes.
PARTS = [
    ("#d9d9d9", ""),
    ("#969696", ""),
    ("#ffffff", "/////"),
    ("#303030", ""),
    ("#ffffff", "xxxxx"),
    ("#d9d9d9", "....."),
]
COUNTER_FILLS = {"plain": "none", "split": "full", "vault": "left", "morphable": "bottom"}


def height_for(rows: int) -> float:
    return 0.8 + 0.21 * rows


def name_rows(axes: Any, designs: list[Json]) -> None:
    axes.set_yticks(range(len(designs)), [style.short(design["name"]) for design in designs])
    axes.set_ylim(len(designs) - 0.4, -0.6)
    axes.grid(axis="x")


def bars(axes: Any, designs: list[Json], values: list[Any], label: str, **more: Any) -> None:
    colours = [style.colour(design) for design in designs]
    drawn = axes.barh(range(len(designs)), [v or 0 for v in values], 0.7, color=colours, **more)
    axes.bar_label(drawn, [rounded(value) for value in values], padding=2, fontsize=6.5)
    axes.margins(x=0.3)
    axes.set_xlabel(label.replace(" (", "\n("))
    name_rows(axes, designs)


def bar_panels(summary: Summary, designs: list[Json], measures: list[str]) -> Any:
    figure, row = panels(height_for(len(designs)), len(measures), sharey=True)
    for axes, measure in zip(row, measures, strict=True):
        values = [summary.value(design, measure) for design in designs]
        bars(axes, designs, values, summary.heading(measure))
        style.plain_numbers(axes.xaxis)
    return figure


def scatter(axes: Any, summary: Summary, designs: list[Json], x: str, y: str, **look: Any) -> None:
    for scheme in dict.fromkeys(design["scheme"] for design in designs):
        own = [design for design in designs if design["scheme"] == scheme]
        axes.scatter(
            *([summary.value(design, measure) for design in own] for measure in (x, y)),
            color=style.colour(own[0]),
            marker=style.marker(own[0]),
            rasterized=len(designs) > 1000,
            **look,
        )
    axes.set(xlabel=summary.heading(x), ylabel=summary.heading(y))
    axes.grid(True)


def scheme_legend(axes: Any, designs: list[Json], extra: Json) -> None:
    schemes = {design["scheme"]: design for design in designs}
    handles = [
        Line2D([], [], linestyle="", color=style.colour(design), marker=style.marker(design))
        for design in schemes.values()
    ]
    handles += [Line2D([], [], linestyle="", marker="o", **look) for look in extra.values()]
    style.legend(axes, handles, [*schemes, *extra])


def pareto(summary: Summary) -> Iterator[Picture]:
    if not summary.ranked:
        return
    figure, row = panels(2.9, 2, sharey=True)
    unmet = [design for design in summary.ranked if design["unmet"]]
    for axes, cost in zip(row, ["area_ge", "storage_percent"], strict=True):
        layers: list[tuple[list[Json], Json]] = [
            (unmet, {"s": 14, "alpha": 0.2, "linewidths": 0}),
            (summary.meeting, {"s": 18, "alpha": 0.8, "linewidths": 0}),
            (summary.front, {"s": 44, "edgecolors": "black", "linewidths": 0.9}),
        ]
        for designs, look in layers:
            known = [design for design in designs if summary.value(design, cost) is not None]
            scatter(axes, summary, known, cost, summary.speed, **look)
        for which, measure in (("x", cost), ("y", summary.speed)):
            values = [summary.value(design, measure) for design in summary.ranked]
            style.logarithmic(axes, which, [value for value in values if value is not None], 6)
    row[1].set_ylabel("")
    extra: Json = {"Pareto front": {"color": "white", "markeredgecolor": "black", "markersize": 6}}
    if unmet:
        extra["fails a requirement"] = {"color": "#dddddd"}
    scheme_legend(row[1], summary.ranked, extra)
    caption = "Every design. The front is over all three measures, so each panel shows one side."
    if unknown := sum(summary.value(design, "area_ge") is None for design in summary.ranked):
        caption += f" The area of {unknown} of them is unknown, so the left panel lacks them."
    yield Picture("pareto", caption, figure)


def slowdowns(summary: Summary) -> Iterator[Picture]:
    designs = [design for design in summary.having("slowdown") if not design["baseline"]]
    if not designs:
        return
    inputs = list(designs[0]["slowdowns"])[:MOST_INPUTS]
    columns = min(len(inputs), 3)
    rows = -(-len(inputs) // columns)
    figure, grid = panels(height_for(len(designs)) * rows, columns, rows, sharey=True)
    for axes, name in zip(grid, inputs, strict=False):
        own = [design["slowdowns"][name] for design in designs]
        reach = [[max(0, s["mean"] - s["least"]) for s in own]]
        reach += [[max(0, s["most"] - s["mean"]) for s in own]]
        bars(axes, designs, [s["mean"] for s in own], summary.heading("slowdown"), xerr=reach)
        axes.axvline(1, color="black", linewidth=0.6)
        axes.set_title(style.short(name, 26))
    for axes in grid[len(inputs) :]:
        axes.remove()
    caption = "Run time over that of unprotected memory. A whisker spans the seeds."
    if len(inputs) < len(designs[0]["slowdowns"]):
        caption += f" These are the first {MOST_INPUTS} inputs; the table has all."
    yield Picture("slowdown", caption, figure)


def stacked(summary: Summary, measures: list[str], label: str) -> Any:
    designs = summary.having(measures[0])
    figure, (axes,) = panels(max(height_for(len(designs)), 1.6))
    start = [0.0] * len(designs)
    handles, names = [], []
    for measure, (shade, hatch) in zip(measures, PARTS, strict=False):
        values = [summary.value(design, measure) or 0 for design in designs]
        if any(values):
            look = {"color": shade, "hatch": hatch, "edgecolor": "black", "linewidth": 0.4}
            handles.append(axes.barh(range(len(designs)), values, 0.7, left=start, **look))
            names.append(summary.measures[measure]["label"].split(": ")[1])
            start = [before + value for before, value in zip(start, values, strict=True)]
    axes.set(xlabel=label, xlim=(0, 1.04 * max(start) or 1))
    name_rows(axes, designs)
    style.legend(axes, handles, names)
    return figure


def breakdowns(summary: Summary) -> Iterator[Picture]:
    if summary.having("read_queue_ns"):
        parts = [f"read_{part}_ns" for part in ("queue", "data", "metadata", "cipher")]
        figure = stacked(summary, parts, "Read latency (ns, simulated)")
        yield Picture("latency", "What a read waits for, as the mean over the inputs.", figure)
    if summary.having("data_traffic"):
        kinds = ("data", "tag", "counter", "tree", "reencryption", "shadow")
        parts = [f"{kind}_traffic" for kind in kinds]
        figure = stacked(summary, parts, "Memory traffic (bytes per request, simulated)")
        caption = "What each request moves. A write also reads the data that it replaces."
        yield Picture("traffic", caption, figure)
    if designs := summary.having("node_hit_percent"):
        figure = bar_panels(
            summary, designs, [f"{of}_hit_percent" for of in ("upper", "node", "tag")]
        )
        for axes in figure.axes:
            axes.set(xlim=(0, 130), xticks=range(0, 101, 50))
        caption = "Hits in the metadata cache. A walk reaches a level only if it missed below."
        yield Picture("hit-rates", caption, figure)


def sensitivities(summary: Summary) -> Iterator[Picture]:
    for number, study in enumerate(summary.data["sensitivity"], 1):
        figure, (axes,) = panels(max(3.0, 0.2 * len(study["series"])))
        labels = study["labels"]
        handles, names, values = [], [], []
        for series in study["series"]:
            design = summary.designs[series["design"]]
            xs = [x for x, label in enumerate(labels) if label in series["values"]]
            ys = [series["values"][labels[x]] for x in xs]
            handles += axes.plot(xs, ys, **style.line(design, summary.featured))
            own = labels.index(series["own"]), series["values"][series["own"]]
            axes.plot(*own, "o", color="black", fillstyle="none", markersize=8, markeredgewidth=0.6)
            names.append(design["name"])
            values += ys
        shown = range(0, len(labels), -(-len(labels) // 7))
        axes.set_xticks(shown, [style.short(labels[x], 12) for x in shown])
        axes.set(xlabel=style.short(study["axis"]), ylabel=summary.heading(summary.speed))
        axes.grid(True)
        style.logarithmic(axes, "y", values, 3)
        style.legend(axes, handles, names)
        caption = f"Each design, circled, with only {study['axis']} changed."
        yield Picture(f"sensitivity-{number}-{file_name(study['axis'])}", caption, figure)


def split_counters(summary: Summary) -> Iterator[Picture]:
    x, y = "storage_percent", "overflows_per_1000"
    known = [design for design in summary.ranked if summary.value(design, y) is not None]
    formats = {name: [d for d in known if d["counters"] == name] for name in COUNTER_FILLS}
    formats = {name: designs for name, designs in formats.items() if designs}
    if set(formats) <= {"plain"}:
        return
    figure, (axes,) = panels(2.5)
    kinds: Json = {}
    for name, designs in formats.items():
        # A design with no overflows lies on the axis.
        look = {"fillstyle": COUNTER_FILLS[name], "markersize": 7, "clip_on": False}
        for design in designs:
            place = summary.value(design, x), summary.value(design, y)
            axes.plot(*place, color=style.colour(design), marker=style.marker(design), **look)
        kinds[name] = {"color": "black", "fillstyle": look["fillstyle"], "markersize": 7}
    axes.set(xlabel=summary.heading(x), ylabel=summary.heading(y))
    axes.set_ylim(0, 1.08 * max(summary.value(design, y) for design in known) or 1)
    axes.grid(True)
    scheme_legend(axes, [design for designs in formats.values() for design in designs], kinds)
    caption = "Counters that share a major save storage, and pay with overflows."
    yield Picture("split-counters", caption, figure)


def recovery(summary: Summary) -> Iterator[Picture]:
    if designs := summary.having("recovery_ms"):
        caption = "Time to recover the whole protected size after a power cut."
        yield Picture("recovery", caption, bar_panels(summary, designs, ["recovery_ms"]))


def against_traces(summary: Summary, records: list[tuple[Json, list[Any]]], label: str) -> Any:
    figure, (axes,) = panels(max(2.6, 0.27 * len(records)))
    handles = []
    for design, history in records:
        look = style.line(design, summary.featured)
        handles += axes.plot(*zip(*history, strict=True), markevery=[-1], **look)
    axes.set(xlabel="Power traces", ylabel=label)
    axes.grid(True)
    style.logarithmic(axes, "x", [x for _, history in records for x, _ in history], 8)
    style.legend(axes, handles, [design["name"] for design, _ in records])
    return figure


def leakage(summary: Summary) -> Iterator[Picture]:
    designs = [design for design in summary.featured if design["leak"]]
    if not designs:
        return
    for order, word in enumerate(["first", "second"]):
        records = [
            (design, [(h["traces"], h["max_t"][order]) for h in design["leak"]["core"]["history"]])
            for design in designs
        ]
        figure = against_traces(summary, records, f"Largest {word}-order |t| (simulated)")
        thresholds = [design["leak"]["core"]["threshold"] for design in designs]
        figure.axes[0].axhspan(min(thresholds), max(thresholds), color="black", alpha=0.35)
        style.logarithmic(
            figure.axes[0], "y", [t for _, own in records for _, t in own] + thresholds
        )
        caption = (
            f"TVLA of each cipher core alone, at {word} order. Above the grey band, it leaks. "
            "Designs with the same core share a line. MEAS's cores are meant to leak: it relies on "
            "changing their keys."
        )
        yield Picture(f"tvla-{word}-order", caption, figure)
    for place, words in (("core", "each core alone"), ("platform", "the engine as it writes")):
        records = []
        for design in designs:
            campaign = design["leak"][place]
            fits = campaign and campaign["key_bytes_modelled"] == campaign["key_bytes"]
            history = campaign["history"] if fits else []
            ranks = [
                (h["key_traces"], h["rank_bits"]) for h in history if h["rank_bits"] is not None
            ]
            records += [(design, ranks)] if ranks else []
        if records:
            figure = against_traces(summary, records, "Key rank (bits, simulated)")
            caption = (
                f"Correlation analysis of {words}. At 0, the key is known. A high rank shows only "
                "that this attack has failed so far. Designs that it does not fit are left out."
            )
            yield Picture(f"key-rank-{place}", caption, figure)
    figure = bar_panels(summary, designs, [summary.speed, "area_ge"])
    yield Picture("masking-cost", "What those designs cost.", figure)


def curve(number: int, quote: Json) -> Picture:
    along = quote["along"]
    labels = list(dict.fromkeys(row["axes"][along] for row in quote["rows"]))
    rows_of: dict[str, list[Json]] = {}
    others = [a for a in quote["rows"][0]["axes"] if a != along]
    varied = [a for a in others if len({row["axes"][a] for row in quote["rows"]}) > 1]
    for row in quote["rows"]:
        name = ", ".join(f"{axis.split('.')[-1]} {row['axes'][axis]}" for axis in varied)
        name = name.removeprefix("scheme ")
        rows_of.setdefault(name or row["scheme"], []).append(row)
    among = [{"name": name, "scheme": rows[0]["scheme"]} for name, rows in rows_of.items()]
    figure, (axes,) = panels(2.4)
    handles = []
    paper: Json = {"linestyle": "", "marker": "x", "markersize": 8, "markeredgewidth": 1.3}
    for design, rows in zip(among, rows_of.values(), strict=True):
        xs = [labels.index(row["axes"][along]) for row in rows]
        handles += axes.plot(xs, [row["ours"] for row in rows], **style.line(design, among))
        axes.plot(xs, [row["theirs"] for row in rows], color=style.colour(design), **paper)
    axes.set_xticks(range(len(labels)), [style.short(label, 12) for label in labels])
    axes.set(xlabel=style.short(along), ylabel=style.short(f"{quote['unit']} ({quote['source']})"))
    axes.set_ylim(0, 1.08 * axes.get_ylim()[1])
    axes.set_title(style.short(quote["title"], 70))
    style.plain_numbers(axes.yaxis)
    axes.grid(True)
    names = list(rows_of)
    if any(row["theirs"] is not None for row in quote["rows"]):
        handles.append(Line2D([], [], color="black", **paper))
        names.append("quoted from the paper")
    style.legend(axes, handles, names)
    return Picture(f"quoted-{number}-{file_name(quote['title'])}", quote["title"], figure)
