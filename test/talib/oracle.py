"""What the installed TA-Lib has, and what it answers. Without arguments it prints its catalogue as JSON.

With a folder, it reads `request.json` from there, and writes every output of every call on every set of bars to
`answers.f64`, in that order. Rows before a call's lookback are NaN, also in outputs that are integers.
"""

import json
import sys
from pathlib import Path
from typing import Any

import numpy as np
import talib
from talib import abstract

Function: Any = vars(abstract)["Function"]


def entry(name: str) -> dict[str, Any]:
    function = Function(name)
    inputs = [np.atleast_1d(names).tolist() for names in function.input_names.values()]
    return {
        "name": name,
        "inputs": [name for names in inputs for name in names],
        "parameters": function.parameters,
        "outputs": function.output_names,
    }


def answer(folder: Path) -> None:
    request = json.loads((folder / "request.json").read_text())
    series = [{name: np.array(cells, dtype=np.float64) for name, cells in bars.items()} for bars in request["series"]]
    with (folder / "answers.f64").open("wb") as file:
        for call in request["calls"]:
            function = Function(call["name"])
            function.parameters = dict(zip(function.parameters, call["args"], strict=True))
            for bars in series:
                outputs = getattr(talib, call["name"])(*(bars[name] for name in call["inputs"]), *call["args"])
                values = np.atleast_2d(np.array(outputs, dtype=np.float64))
                values[:, : function.lookback] = np.nan
                values.tofile(file)


if len(sys.argv) > 1:
    answer(Path(sys.argv[1]))
else:
    print(json.dumps([entry(name) for name in talib.get_functions()]))
