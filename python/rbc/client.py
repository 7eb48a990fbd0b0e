"""What a driver can do in any session: read, write, pause and resume."""

from collections.abc import Iterable, Iterator, Mapping
from dataclasses import dataclass
from itertools import islice
from typing import Any, Literal

from .connection import Connection

Answer = bool | int | str
Point = Literal[
    "start", "source-loop", "call", "region", "order", "pass", "hoist", "loop", "finish"
]
# A line may have 1 MiB, and the names in C++ can be long.
_PATHS_PER_BATCH = 500


@dataclass(frozen=True)
class Node:
    """A node of the tree, by its id: it stays the same thing as the code changes."""

    client: "Client"
    id: int
    type: str
    writable: bool

    def get(self, path: str = "") -> Any:
        return self.client.get(f"{self.id}/{path}")

    def set(self, path: str, value: Answer) -> None:
        self.client.set(f"{self.id}/{path}", value)

    def __truediv__(self, path: str) -> "Node":
        return self.client.node(f"{self.id}/{path}")

    @property
    def path(self) -> str:
        """Where the node is now."""
        return str(self.client.call("describe", path=str(self.id))["path"])


@dataclass(frozen=True)
class Pause:
    """A decision at which the compiler waits. `pause[name] = value` overrules it."""

    client: "Client"
    point: Point
    function: str | None
    subject: str
    occurrence: int
    where: str | None  # the path of the loop or the call
    facts: Mapping[str, float]
    choices: dict[str, Answer]

    def __getitem__(self, choice: str) -> Answer:
        return self.choices[choice]

    def __setitem__(self, choice: str, value: Answer) -> None:
        self.client.set(f"/pause/choices/{choice}", value)
        self.choices[choice] = value


class Client(Connection):
    """The methods that docs/drivers.md lists, with their types."""

    def get(self, path: str) -> Any:
        """A leaf's value, or a whole subtree as dicts and lists."""
        return self.call("get", path=path)

    def get_many(self, paths: Iterable[str]) -> list[Any]:
        """The value of each path, in few round trips."""
        requests = (("get", {"path": path}) for path in paths)
        values = []
        while some := self.batch(islice(requests, _PATHS_PER_BATCH)):
            values += some
        return values

    def set(self, path: str, value: Answer) -> None:
        self.call("set", path=path, value=value)

    def children(self, path: str) -> list[str]:
        return list(self.call("list", path=path))

    def node(self, path: str) -> Node:
        found = self.call("describe", path=path)
        return Node(self, found["id"], found["type"], found["writable"])

    def walk(self, path: str, *, follow_links: bool = False) -> list[tuple[str, str]]:
        """The path and type of each node under `path`, each once."""
        found = self.call("walk", path=path, follow_links=follow_links)
        return [(each["path"], each["type"]) for each in found]

    def export(self, path: str, format: Literal["json", "xml"] = "json") -> str:
        return str(self.call("export", path=path, format=format))

    def pause_at(self, *points: Point, function: str | None = None) -> None:
        """From now on the compiler stops at just these points."""
        self.call("pause_at", points=points, function=function)

    def resume(self) -> Pause | None:
        """Lets the compiler run to the next pause, if there is one."""
        return self._pause(self.call("resume"))

    def _pause(self, reply: dict[str, Any]) -> Pause | None:
        if not reply["paused"]:
            return None
        where = reply["where"]
        return Pause(
            self,
            reply["point"],
            reply["function"],
            reply["subject"],
            reply["occurrence"],
            where and where["$ref"],
            reply["facts"],
            reply["choices"],
        )

    def _pauses_from(self, pause: Pause | None) -> Iterator[Pause]:
        while pause:
            yield pause
            pause = self.resume()
