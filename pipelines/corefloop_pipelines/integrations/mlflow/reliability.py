"""A model's reliability plot, in its run: how often a mention of each confidence was right."""

from pathlib import Path

from mlflow import MlflowClient

from corefloop.model.calibrating import calibration_error, read_calibration

PLOT = "reliability.png"


def log_reliability(client: MlflowClient, run_id: str, model: Path) -> None:
    """Nothing, if no labels could be held out from the model."""
    if not (bands := read_calibration(model).reliability):
        return
    from matplotlib.figure import Figure

    figure = Figure(figsize=(5, 5), layout="constrained")
    axes = figure.subplots()
    axes.plot([0, 1], [0, 1], ":", color="grey", label="Perfectly calibrated")
    points = [(band.confidence, band.right) for band in bands]
    axes.plot(*zip(*points, strict=True), "o-", label="This model, with the count of mentions")
    for band, point in zip(bands, points, strict=True):
        axes.annotate(f"{band.count:,}", point, (4, -12), textcoords="offset points", fontsize=8)
    count, error = sum(band.count for band in bands), calibration_error(bands)
    axes.set_title(f"{count:,} held-out mentions: an error of {error:.1f} points")
    axes.set(xlabel="Confidence", ylabel="Share that was right")
    axes.legend(loc="lower right")
    client.log_figure(run_id, figure, PLOT)
