"""A network's diagram as plain data, for the browser to draw. There, y runs downwards."""

from typing import Any

from neurosim.building.names import Link
from neurosim.building.records import NetworkRecord
from neurosim.pictures.layout import CHARACTER_WIDTH, RADIUS, Layout

LONGEST_LABEL = 20


def link_id(link: Link) -> str:
    return "-".join(link)


def diagram_data(network: NetworkRecord, layout: Layout) -> dict[str, Any]:
    labels = {
        name: label if len(label) <= LONGEST_LABEL else label[: LONGEST_LABEL - 1] + "…"
        for name, label in network.labels
        if name in layout.centres
    }
    left, right = (
        max(
            (CHARACTER_WIDTH * len(labels[name]) - 20 for name in labels if name[0] == side),
            default=0,
        )
        for side in "xo"
    )
    left, right, top = layout.left - max(left, 0), layout.right + max(right, 0), -layout.top
    return {
        "box": [left, top, right - left, layout.top - layout.bottom],
        "radius": RADIUS,
        "neurons": [
            {
                "id": name,
                "label": labels.get(name, ""),
                "x": x,
                "y": -y,
                "layer": layout.column_of[name],
            }
            for name, (x, y) in layout.centres.items()
        ],
        "links": [_link_data(link, layout) for link in layout.links],
        "gaps": [[x, -y] for x, y in layout.ellipses],
    }


def _link_data(link: Link, layout: Layout) -> dict[str, Any]:
    points = layout.paths[link]
    middle = (points[(len(points) - 1) // 2] + points[len(points) // 2]) / 2
    x, y = layout.label_places.get(link, middle)
    return {
        "id": link_id(link),
        "points": (points * (1, -1)).round(1).tolist(),
        "x": round(x, 1),
        "y": -round(y, 1),
    }
