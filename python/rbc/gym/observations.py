# Gymnasium is optional, and these let the types check without it.
# mypy: no-warn-unused-ignores, allow-subclassing-any
"""The ways to observe a whole module."""

from typing import Any

import gymnasium  # type: ignore[import]
import numpy as np  # type: ignore[import]

from ..sessions import Server


class Features:
    """Counts of instructions, functions, blocks, edges and each opcode."""

    path = "/features"

    def __init__(self, server: Server) -> None:
        self.names = server.children(self.path)
        self.space: Any = gymnasium.spaces.Box(0, 2**32, (len(self.names),), np.int64)

    def convert(self, value: dict[str, Any]) -> Any:
        return np.fromiter(value.values(), np.int64, len(value))


class Graph:
    """Instructions and their operands, with edges of control, data and calls."""

    path = "/graph"

    def __init__(self, server: Server) -> None:
        graph = server.get(self.path)
        self.names = graph["node_kinds"]
        self.space: Any = gymnasium.spaces.Graph(
            gymnasium.spaces.Discrete(len(self.names)),
            gymnasium.spaces.Discrete(len(graph["edge_kinds"])),
        )

    def convert(self, value: dict[str, Any]) -> Any:
        nodes, edges = (np.array(value[key], np.int64) for key in ("nodes", "edges"))
        links = np.array([value["sources"], value["targets"]], np.int64).T
        return gymnasium.spaces.GraphInstance(nodes, edges, links)


OBSERVATIONS: dict[str, type[Features | Graph]] = {"features": Features, "graph": Graph}
