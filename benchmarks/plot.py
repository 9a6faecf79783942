"""Draw the side-by-side results as bars. Shorter is better in every panel."""

from collections.abc import Iterator
from pathlib import Path
from statistics import median
from typing import Any

from matplotlib.figure import Figure

Results = dict[str, Any]  # by benchmark, as each one's run() gives them
Panel = tuple[str, dict[str, float]]

COLUMNS = 2
LABELS = {
    "built_in": "built in",
    "built_in_no_cap": "built in, no cap",
    "cron": "cron script",
    "summary": "-analyze:summary",
    "better_analyze_scaled": "-better-analyze",
}


def wasted_starts(rounds: list[Results]) -> dict[str, float]:
    names = rounds[0]["contenders"]
    return {name: median(each["contenders"][name]["wasted_starts"] for each in rounds) for name in names}


def medians(figures: Results) -> dict[str, float]:
    return {name: spread["median"] for name, spread in figures["seconds"].items()}


def panels(results: Results) -> Iterator[Panel]:
    if healing := results.get("healing"):
        yield "Outage, 80 jobs: wasted starts", wasted_starts(healing["outage"])
        yield "Mix of faults, 100 jobs: wasted starts", wasted_starts(healing["mix"])
    if release := results.get("release"):
        yield f"Releasing {release['jobs']:,} jobs: seconds", medians(release["unchanged"])
    if idle := results.get("idle"):
        yield f"Explaining {idle['usual']['jobs']:,} idle jobs: seconds", medians(idle["usual"])


def draw(results: Results, png: Path) -> None:
    figure = Figure(figsize=(10, 4.5), layout="constrained")
    for number, (title, bars) in enumerate(panels(results), start=1):
        axes = figure.add_subplot(2, COLUMNS, number, frame_on=False, xticks=[])
        colours = ["tab:green" if name == "healer" else "silver" for name in bars]
        drawn = axes.barh([LABELS.get(name, name) for name in bars], list(bars.values()), color=colours)
        axes.bar_label(drawn, fmt="%.3g", padding=3)
        axes.set_title(title, loc="left")
        axes.invert_yaxis()
        axes.margins(x=0.12)
    figure.savefig(png)
