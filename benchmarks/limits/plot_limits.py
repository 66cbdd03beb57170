"""Draws the output of `./run bench limits`, read from standard input, with matplotlib.

Usage: plot_limits.py OUTPUT.svg
"""

import re
import sys

import matplotlib.pyplot as plt

# Sequential solves, whose ratio ends in "s", and the fixed shapes are left out.
ROW = r"^ *([\d.]+) +([\d.]+) +([\d.]+) +([\d.]+) +[\d.]+ +[\d.]+x  (?!cliff|growth)"
rows = [tuple(map(float, row)) for row in re.findall(ROW, sys.stdin.read(), re.MULTILINE)]
curves = {
    "plain cuBLAS": sorted(plain / limit for plain, _, _, limit in rows),
    "cushim": sorted(max(c, fortran) / limit for _, c, fortran, limit in rows),
}

plt.rcParams["svg.fonttype"] = "none"
figure, panel = plt.subplots(figsize=(7, 3.6), layout="constrained")
for label, ratios in curves.items():
    panel.plot([100 * (place + 1) / len(ratios) for place in range(len(ratios))], ratios, label=label)
panel.axhline(2, color="grey", linewidth=0.8, linestyle="--", label="twice the limit")
panel.set(yscale="log", xlim=(0, 100), ylim=(1, None), ylabel="time over the device's limit")
panel.set(xlabel=f"per cent of {len(rows)} large calls, from the best to the worst")
panel.legend()
figure.savefig(sys.argv[1], metadata={"Date": None, "Creator": None})
