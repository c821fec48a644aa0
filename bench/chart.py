"""The chart in docs/performance.md."""

from pathlib import Path

import matplotlib.pyplot as plt


def draw(nanoseconds: dict[str, dict[str, float]], baseline: str, path: Path) -> None:
    """One panel of bars for each workload: how many times as fast as the baseline."""
    plt.rcParams.update({"svg.fonttype": "none", "svg.hashsalt": "puyodice", "font.size": 9})
    figure, panels = plt.subplots(1, len(nanoseconds), figsize=(10, 3.6), sharex=True, sharey=True)
    for panel, (workload, times) in zip(panels, nanoseconds.items(), strict=True):
        ratios = [times[baseline] / time for time in times.values()]
        colors = ["#2a6fbb" if "`" in name or "C API" in name else "#8a8f98" for name in times]
        bars = panel.barh([name.replace("`", "") for name in times], ratios, color=colors)
        panel.bar_label(bars, [f"{ratio:,.0f}" for ratio in ratios], padding=2)
        panel.set_title(workload)
        panel.margins(x=0.15)
        panel.spines[["top", "right"]].set_visible(False)
    panels[0].invert_yaxis()
    figure.supxlabel(f"times as fast as the {baseline}, on one core", fontsize=9)
    figure.tight_layout()
    figure.savefig(path, metadata={"Date": None, "Creator": None})
