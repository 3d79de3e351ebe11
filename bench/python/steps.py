"""Turns the steps of bench/factor-set.mjs into a peer's own expressions."""

import operator
from collections.abc import Callable
from typing import Any

from peer import settings

Functions = dict[str, Callable[..., Any]]

OPERATORS: Functions = {
    "+": operator.add,
    "-": operator.sub,
    "*": operator.mul,
    "/": operator.truediv,
    ">": operator.gt,
    "unary-": operator.neg,
}


def translate(column: Callable[[str], Any], functions: Functions) -> list[Any]:
    """An expression for each factor. A part that several factors share is built once."""
    built: list[Any] = []
    for step in settings["steps"]:
        if "value" in step:
            built.append(step["value"])
        elif "args" in step:
            built.append((OPERATORS | functions)[step["name"]](*(built[arg] for arg in step["args"])))
        else:
            built.append(column(step["name"]))
    return [built[output] for output in settings["outputs"]]
