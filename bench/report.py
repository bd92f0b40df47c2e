#!/usr/bin/env python3
"""Turns the output of `wefft bench --json` into Markdown tables and a plot."""

from __future__ import annotations

import argparse
import json
import statistics
import sys
from collections.abc import Iterable
from dataclasses import dataclass
from pathlib import Path
from typing import Any

COPY = "copy"
TITLES = {"cufft": "cuFFT", "vkfft": "VkFFT", "fftw": "FFTW", "mkl": "MKL", "ducc": "ducc0"}


@dataclass(frozen=True)
class Entry:
    """One contender's result for one problem."""

    seconds: float | None = None
    plan_seconds: float | None = None
    passes: int | None = None
    ratio: float | None = None
    skipped: str | None = None
    disagrees: str | None = None


@dataclass(frozen=True)
class Row:
    """One problem."""

    class_name: str
    problem: str
    wefft: Entry
    peers: dict[str, Entry]


@dataclass(frozen=True)
class Run:
    """One run of the benchmark."""

    description: str
    versions: dict[str, str]
    rows: list[Row]

    def classes(self) -> dict[str, list[Row]]:
        """The rows of each class, in the order of the run."""
        classes: dict[str, list[Row]] = {}
        for row in self.rows:
            classes.setdefault(row.class_name, []).append(row)
        return classes


def read_row(row: dict[str, Any]) -> Row:
    peers = {name: Entry(**entry) for name, entry in row["peers"].items()}
    return Row(row["class"], row["problem"], Entry(**row["wefft"]), peers)


def read_run(path: Path) -> Run:
    run = json.loads(path.read_text(encoding="utf-8"))
    description = f"wefft {run['version']} on {run['description']}"
    return Run(description, run["peers"], [read_row(row) for row in run["rows"]])


def title(peer: str) -> str:
    return TITLES.get(peer, peer)


def ratios(rows: Iterable[Row], peer: str) -> list[float]:
    return [ratio for row in rows if (ratio := row.peers[peer].ratio) is not None]


def markdown_table(heading: list[str], lines: Iterable[list[str]]) -> str:
    alignment = ["---"] + ["---:"] * (len(heading) - 1)
    return "\n".join(f"| {' | '.join(cells)} |" for cells in [heading, alignment, *lines])


def summary_cell(rows: list[Row], peer: str) -> str:
    values = ratios(rows, peer)
    cell = f"{statistics.geometric_mean(values):.2f} ({min(values):.2f})" if values else "-"
    disagreements = sum(row.peers[peer].disagrees is not None for row in rows)
    return f"{cell}, **{disagreements} disagree**" if disagreements else cell


def summary_table(run: Run) -> str:
    peers = [*run.versions, COPY]
    lines = (
        [name, str(len(rows)), *(summary_cell(rows, peer) for peer in peers)]
        for name, rows in [*run.classes().items(), ("all", run.rows)]
    )
    return markdown_table(["class", "rows", *map(title, peers)], lines)


def ratio_cell(entry: Entry) -> str:
    if entry.disagrees is not None:
        return "**disagrees**"
    return "-" if entry.ratio is None else f"{entry.ratio:.2f}"


def row_cells(row: Row, peers: list[str]) -> list[str]:
    wefft = row.wefft
    time = "**failed**" if wefft.seconds is None else f"{1e6 * wefft.seconds:.1f}"
    cells = [f"`{row.problem}`", str(wefft.passes or "-"), time]
    return cells + [ratio_cell(row.peers[peer]) for peer in peers]


def class_table(rows: list[Row], peers: list[str]) -> str:
    heading = ["problem", "passes", "wefft, µs", *map(title, peers)]
    return markdown_table(heading, (row_cells(row, peers) for row in rows))


def markdown(run: Run, *, with_rows: bool) -> str:
    parts = [
        "; ".join([run.description, *run.versions.values()]) + ".",
        "A ratio is the peer's time over wefft's: above 1, wefft is faster. "
        "Geometric means, with the worst row in brackets:",
        summary_table(run),
    ]
    plans = [row.wefft.plan_seconds for row in run.rows if row.wefft.plan_seconds is not None]
    if plans:
        parts.append(f"wefft's median planning time is {1e3 * statistics.median(plans):.1f} ms.")
    if with_rows:
        for name, rows in run.classes().items():
            parts += [f"### {name}", class_table(rows, [*run.versions, COPY])]
    return "\n\n".join(parts)


def plot(run: Run, path: Path) -> None:
    """Draws a dot for each row and a bar for each geometric mean, by class and peer."""
    # Imported here, so that the tables need nothing installed.
    from matplotlib.figure import Figure

    classes = run.classes()
    figure = Figure(figsize=(7.5, 1.6 + 0.5 * len(classes)), layout="constrained")
    axes = figure.subplots()
    for index, peer in enumerate(run.versions):
        colour = f"C{index}"
        shift = 0.7 * ((index + 0.5) / len(run.versions) - 0.5)
        axes.plot([], [], "o", color=colour, label=f"against {title(peer)}")
        for place, rows in enumerate(classes.values()):
            if values := ratios(rows, peer):
                height = place + shift
                axes.plot(values, [height] * len(values), "o", color=colour, alpha=0.45, ms=5)
                axes.plot(statistics.geometric_mean(values), height, "|k", ms=11, mew=2)
    axes.plot([], [], "|k", ms=11, mew=2, label="geometric mean")
    axes.axvline(1, color="grey", linewidth=1, zorder=0)
    axes.set_xscale("log", base=2)
    low, high = axes.get_xlim()
    ticks = (0.1, 0.25, 0.5, 0.75, 1, 1.5, 2, 3, 4, 6, 8, 16)
    shown = [tick for tick in ticks if low <= tick <= high]
    axes.set_xticks(shown, [f"{tick:g}" for tick in shown])
    axes.set_yticks(range(len(classes)), list(classes))
    axes.set_ylim(len(classes) - 0.5, -0.5)
    axes.set_xlabel("speed-up: the peer's time over wefft's, one dot per problem")
    axes.set_title(run.description, fontsize="medium", wrap=True)
    axes.grid(axis="x", alpha=0.25)
    axes.spines[["top", "right"]].set_visible(False)
    figure.legend(loc="outside lower center", ncols=len(run.versions) + 1, frameon=False)
    figure.savefig(path, dpi=110)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("results", type=Path, help="a file from wefft bench --json")
    parser.add_argument("--summary", action="store_true", help="leave out the tables of rows")
    parser.add_argument("--plot", type=Path, help="a .png or .svg file to draw; needs matplotlib")
    arguments = parser.parse_args()
    try:
        run = read_run(arguments.results)
    except (OSError, ValueError, KeyError, TypeError) as error:
        sys.exit(f"cannot read {arguments.results} as benchmark results: {error!r}")
    print(markdown(run, with_rows=not arguments.summary))
    if arguments.plot:
        try:
            plot(run, arguments.plot)
        except (ImportError, OSError, ValueError) as error:
            sys.exit(f"cannot draw {arguments.plot}: {error}")


if __name__ == "__main__":
    main()
