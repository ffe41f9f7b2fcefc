"""One look for every figure, and one colour and marker for each scheme."""

import base64
import textwrap
import warnings
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import matplotlib
from matplotlib.figure import Figure

from report.summary import Json, printable

# Okabe and Ito's palette, and two of Tol's. Markers repeat what the colours say.
SCHEMES = {
    "none": ("#999999", "X"),
    "xts": ("#000000", "P"),
    "ae": ("#882255", "*"),
    "sit": ("#E69F00", "s"),
    "sit-incremental": ("#DDCC77", "p"),
    "elm1": ("#56B4E9", "h"),
    "elm2": ("#0072B2", "o"),
    "crystalor": ("#009E73", "D"),
    "meas-v1": ("#CC79A7", "v"),
    "meas-v2": ("#D55E00", "^"),
    "sundae": ("#332288", "<"),
    "lbbb": ("#44AA99", ">"),
    "tec": ("#AA4499", "d"),
    "merkle": ("#8C510A", "H"),
    "bonsai": ("#117733", "8"),
}
OTHER = ("#555555", ".")
DASHES = ["-", "--", ":", "-.", (0, (7, 2)), (0, (4, 1, 1, 1, 1, 1))]
WIDTH = 7.0  # Inches: both columns of a paper.

matplotlib.rcParams.update(
    {
        "font.size": 8,
        "axes.titlesize": 8,
        "axes.spines.top": False,
        "axes.spines.right": False,
        "axes.axisbelow": True,
        "grid.color": "#e4e4e4",
        "legend.frameon": False,
        "legend.handlelength": 3.2,
        "lines.markersize": 4,
        "lines.linewidth": 1.2,
        "hatch.linewidth": 0.5,
        "pdf.fonttype": 42,
        "svg.hashsalt": "memgrove",
        # Users' names are text, whatever dollar signs they hold.
        "text.parse_math": False,
        "text.usetex": False,
    }
)
warnings.filterwarnings("ignore", message="Glyph .* missing")


@dataclass
class Picture:
    name: str
    caption: str
    figure: Figure

    def save(self, folder: Path) -> str:
        """Writes it as PDF and SVG, and returns the SVG as an address that holds it."""
        svg = folder / f"{self.name}.svg"
        self.figure.savefig(svg, bbox_inches="tight", dpi=200, metadata={"Date": None})
        self.figure.savefig(
            svg.with_suffix(".pdf"), bbox_inches="tight", dpi=200, metadata={"CreationDate": None}
        )
        return "data:image/svg+xml;base64," + base64.b64encode(svg.read_bytes()).decode()


def panels(
    height: float, columns: int = 1, rows: int = 1, sharey: bool = False
) -> tuple[Figure, Any]:
    figure = Figure(figsize=(WIDTH, height), layout="constrained")
    return figure, figure.subplots(rows, columns, squeeze=False, sharey=sharey).flatten()


def colour(design: Json) -> str:
    return SCHEMES.get(design["scheme"], OTHER)[0]


def marker(design: Json) -> str:
    return SCHEMES.get(design["scheme"], OTHER)[1]


def line(design: Json, among: list[Json]) -> Json:
    """Designs of one scheme differ in their dashes."""
    kin = [other["name"] for other in among if other["scheme"] == design["scheme"]]
    dashes = DASHES[kin.index(design["name"]) % len(DASHES)]
    return {"color": colour(design), "marker": marker(design), "linestyle": dashes}


def short(name: str, width: int = 44) -> str:
    return "\n".join(textwrap.wrap(printable(name), width, max_lines=2, placeholder="…"))


def legend(axes: Any, handles: list[Any], names: list[str]) -> None:
    # Matplotlib drops a label that starts with an underscore, so one never does.
    labels = [short(name, 40).replace("_", "\u200b_", name.startswith("_")) for name in names]
    axes.legend(handles, labels, loc="upper left", bbox_to_anchor=(1.01, 1), fontsize=7)


def logarithmic(axes: Any, which: str, values: list[float], from_ratio: float = 20) -> None:
    """Uses a logarithmic scale if the values are far apart, and plain numbers either way."""
    axis = getattr(axes, f"{which}axis")
    if values and min(values) > 0 and max(values) > from_ratio * min(values):
        getattr(axes, f"set_{which}scale")("log")
        span = max(values) / min(values)
        steps = (1,) if span > 300 else (1, 2, 5) if span > 15 else (1, 1.5, 2, 3, 5, 7)
        axis.set_major_locator(matplotlib.ticker.LogLocator(subs=steps))
        axis.set_minor_formatter(matplotlib.ticker.NullFormatter())
    elif which == "x":
        axis.set_major_locator(matplotlib.ticker.MaxNLocator(5, steps=[1, 2, 5, 10]))
    plain_numbers(axis)


def plain_numbers(axis: Any) -> None:
    large = matplotlib.ticker.EngFormatter(sep="")
    axis.set_major_formatter(lambda value, _: large(value) if value >= 10_000 else f"{value:g}")
