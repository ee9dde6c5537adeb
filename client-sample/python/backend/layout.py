"""Turns a layout file, as `baize create --layout` reads it, into the body of `create_table`."""

import json
from pathlib import Path
from typing import Any

from baize_http import Json


def read_layout(path: Path) -> Json:
    # Most keys of a layout are spelt as the protocol's fields are. The others are rewritten here.
    settings = json.loads(path.read_text(encoding="utf-8"))
    settings.pop("description", None)
    zones = settings.pop("zones")
    for zone in zones:
        zone["shape"] = take_shape(zone)
        if "accepts" in zone:
            zone["accepts"] = "CONTACT_" + zone["accepts"].upper()
    if "bounds" in settings:
        settings["bounds"] = take_shape(settings["bounds"])
    if "players" in settings:
        settings["players"] = {"may_" + right: True for right in settings["players"]}
    return {"zones": zones, "settings": settings}


def take_shape(holder: Json) -> Json:
    """Removes the circle, rect or polygon from an object, and returns it as a `Shape`."""
    if "circle" in holder:
        return {"circle": dict(zip(("x", "y", "radius"), holder.pop("circle")))}
    if "rect" in holder:
        return {"rect": dict(zip(("x", "y", "width", "height"), holder.pop("rect")))}
    polygon: list[Any] = holder.pop("polygon")
    rings = polygon if isinstance(polygon[0][0], list) else [polygon]
    return {"polygon": {"rings": [{"points": [{"x": x, "y": y} for x, y in ring]}
                                  for ring in rings]}}
