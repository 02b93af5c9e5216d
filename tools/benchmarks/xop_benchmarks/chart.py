"""Results as a bar chart."""

from collections.abc import Mapping, Sequence
from pathlib import Path

import matplotlib
from matplotlib.figure import Figure

from .race import Result
from .report import figure, misses_goal

MET, MISSED, INK = "#2f6fb0", "#c8553d", "#333333"


def draw(groups: Mapping[str, Sequence[Result]], path: Path) -> None:
    """One panel for each group, on a shared logarithmic axis where JAX is 1."""
    heights = [len(results) + 0.4 for results in groups.values()]
    chart = Figure(figsize=(9, 1.6 + 0.27 * sum(heights)), layout="constrained")
    panels = chart.subplots(len(groups), sharex=True, height_ratios=heights, squeeze=False)[:, 0]
    speedups = [result.speedup for results in groups.values() for result in results]
    for panel, (group, results) in zip(panels, groups.items(), strict=True):
        for position, result in enumerate(results):
            colour = MISSED if misses_goal(result) else MET
            panel.barh(position, result.speedup - 1, left=1, height=0.65, color=colour)
            goal = result.workload.goal
            if goal is not None:
                panel.plot(goal, position, marker="|", markersize=13, color="black")
            label_at = 1.08 * max(result.speedup, goal or 1, 1)
            panel.text(label_at, position, f"{figure(result.speedup)}×", va="center", color=INK)
        panel.set_yticks(range(len(results)), [r.workload.title.replace("`", "") for r in results])
        panel.set_ylim(len(results) - 0.3, -0.7)
        panel.set_title(group, loc="left", fontsize=10, fontweight="bold")
        panel.axvline(1, color=INK, linewidth=0.8)
        panel.spines[["top", "right", "left"]].set_visible(False)
        panel.tick_params(left=False, labelsize=9)
    panels[-1].set_xscale("log")
    panels[-1].set_xlim(min(0.7, 0.8 * min(speedups)), 2.5 * max(speedups))
    panels[-1].xaxis.set_major_formatter("{x:g}×")
    panels[-1].set_xlabel("Speed-up over JAX. A tick marks the goal; red misses it.")
    # Without these, the file would differ on every run.
    with matplotlib.rc_context({"svg.hashsalt": "xop"}):
        chart.savefig(path, metadata={"Date": None} if path.suffix == ".svg" else None)
