"""A film beside the usual FuncAnimation: python tests/benchmarks/pictures.py"""

import tempfile
from pathlib import Path

import matplotlib
import numpy as np
from matplotlib import pyplot
from matplotlib.animation import FuncAnimation, PillowWriter
from timing import best_times

import neurosim as ns
from neurosim.pictures.drawn.scene import DPI, SIZE

X, Y = ns.datasets.gate("xor")
HISTORY = ns.NetworkModel([2, 5, 1], seed=0).train(X, Y)


def usual_film(path, models):
    """Clear and redraw three plain panels, at our size. Each frame's model comes free."""
    figure, (network, plane, curve) = pyplot.subplots(1, 3, figsize=SIZE, dpi=DPI)
    across, up = np.meshgrid(*[np.linspace(-0.3, 1.3, 64)] * 2)
    places = {
        neuron.name: (column, layer.count / 2 - row)
        for column, layer in enumerate(models[0].layers)
        for row, neuron in enumerate(layer.neurons)
    }

    def draw(epoch):
        for ax in (network, plane, curve):
            ax.clear()
        for source, target, dendrite in models[epoch].graph.edges(data="dendrite"):
            weight = dendrite.synaptic_weight
            ends = zip(places[source], places[target], strict=True)
            network.plot(*ends, color="C0" if weight > 0 else "C1", linewidth=0.5 + abs(weight))
        for name, place in places.items():
            network.scatter(*place, s=700, color="white", edgecolors="black", zorder=3)
            network.text(*place, name, ha="center", va="center")
        network.set_axis_off()
        outputs = models[epoch].predict(np.column_stack([across.ravel(), up.ravel()]))
        plane.contourf(across, up, outputs.reshape(across.shape), levels=np.linspace(0, 1, 7))
        plane.contour(across, up, outputs.reshape(across.shape), levels=[0.5], colors="black")
        plane.scatter(*X.T, c=Y, edgecolors="white")
        plane.set(xlabel="x1", ylabel="x2")
        curve.plot(HISTORY.loss[: epoch + 1])
        curve.set(
            xlim=(0, 1000), ylim=(0, 0.8), xlabel="epoch", ylabel="loss", title=f"epoch {epoch}"
        )

    FuncAnimation(figure, draw, list(models)).save(path, writer=PillowWriter(fps=10))
    pyplot.close(figure)


def main(folder):
    matplotlib.use("agg")
    film = HISTORY.animate(frames=60)
    models = {epoch: HISTORY.model_at(epoch) for epoch in film.epochs}
    ours, usual = best_times(
        {
            "ours": lambda: HISTORY.animate(frames=60).save(folder / "ours.gif"),
            "usual": lambda: usual_film(folder / "usual.gif", models),
        },
        rounds=3,
    ).values()
    print(f"60-frame XOR GIF: {ours:.2f} s; FuncAnimation {usual:.2f} s; {usual / ours:.1f}×")
    for name in ("film.gif", "film.html"):
        print(f"{name}: {film.save(folder / name).stat().st_size / 1e6:.2f} MB")


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as name:
        main(Path(name))
