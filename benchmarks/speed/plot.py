"""The work-precision plot."""

from matplotlib.figure import Figure


def work_precision(panels, path):
    """A panel is a title, the target errors by name, and each engine's points of (error, seconds)."""
    figure = Figure(figsize=(11, 6.5), layout="constrained")
    for axes, (title, targets, curves) in zip(figure.subplots(2, 3).flat, panels, strict=True):
        for (engine, points), marker in zip(curves.items(), "os^", strict=True):
            errors, seconds = zip(*sorted(points), strict=True)
            axes.loglog(errors, [1e3 * value for value in seconds], marker=marker, markersize=4, label=engine)
        for level, error in targets.items():
            axes.axvline(error, color="grey", linestyle=":")
            axes.text(error, 0.98, f" {level}", color="grey", va="top", transform=axes.get_xaxis_transform())
        axes.set_title(title)
        axes.margins(y=0.15)
        axes.invert_xaxis()
        axes.grid(alpha=0.25)
    figure.supxlabel("Error, m")
    figure.supylabel("CPU time, ms")
    figure.legend(*axes.get_legend_handles_labels(), loc="outside upper center", ncols=3, frameon=False)
    figure.savefig(path, dpi=90)
