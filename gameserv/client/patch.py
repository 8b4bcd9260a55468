"""Applying the server's JSON Patches, which have only add, remove and replace."""

from typing import Any


def apply_patch(document: Any, patch: list[dict[str, Any]]) -> None:
    for operation in patch:
        steps = operation["path"].split("/")[1:]
        *way, last = (each.replace("~1", "/").replace("~0", "~") for each in steps)
        parent = document
        for step in way:
            parent = parent[int(step) if isinstance(parent, list) else step]
        place = int(last) if isinstance(parent, list) else last
        if operation["op"] == "remove":
            del parent[place]
        elif operation["op"] == "add" and isinstance(parent, list):
            parent.insert(int(last), operation["value"])
        else:
            parent[place] = operation["value"]
