"""JSON-RPC 2.0 on a pair of streams, one message a line."""

import json
from collections.abc import Iterable, Mapping
from typing import IO, Any

Request = tuple[str, Mapping[str, object]]


class Error(Exception):
    """Anything that goes wrong with rbc."""


class CompilerExited(Error):
    """The compiler has ended, or has failed."""


class RequestError(Error):
    """The compiler answered with an error. The connection is still good."""

    def __init__(self, code: int, message: str) -> None:
        super().__init__(message)
        self.code = code


class NoSuchNode(RequestError):
    """A path leads nowhere."""


class Gone(RequestError):
    """What an id stood for has been deleted."""


class Refused(RequestError):
    """A value is illegal, or its node cannot be written now."""


_ERRORS = {-32001: NoSuchNode, -32002: Gone, -32003: Refused}
_encode = json.JSONEncoder(separators=(",", ":"), allow_nan=False).encode
_decode = json.JSONDecoder().decode


def _request(method: str, params: Mapping[str, object]) -> dict[str, object]:
    # Replies come in order, so one id serves all requests.
    return {"jsonrpc": "2.0", "id": 0, "method": method, "params": params}


def _line(message: object) -> bytes:
    return _encode(message).encode() + b"\n"


def encode_batch(requests: Iterable[Request]) -> bytes:
    return _line([_request(*request) for request in requests])


def _result(reply: dict[str, Any]) -> Any:
    if "result" in reply:
        return reply["result"]
    code, message = reply["error"]["code"], reply["error"]["message"]
    raise _ERRORS.get(code, RequestError)(code, message)


class Connection:
    """Sends requests to a compiler, and waits for its replies."""

    def __init__(self, replies: IO[bytes], requests: IO[bytes]) -> None:
        self._replies = replies
        self._requests = requests

    def call(self, method: str, /, **params: object) -> Any:
        return _result(self._exchange(_line(_request(method, params))))

    def batch(self, requests: Iterable[Request]) -> list[Any]:
        """Makes all the requests in one round trip; then raises the first error."""
        requests = list(requests)
        return self._send_batch(encode_batch(requests)) if requests else []

    def _send_batch(self, line: bytes) -> list[Any]:
        replies = self._exchange(line)
        if isinstance(replies, dict):  # The batch as a whole was refused.
            replies = [replies]
        return [_result(reply) for reply in replies]

    def _why_closed(self) -> str:
        return "the compiler closed the connection"

    def _exchange(self, message: bytes) -> Any:
        try:
            self._requests.write(message)
            self._requests.flush()
            line = self._replies.readline()
        except BrokenPipeError:
            line = b""
        if not line.endswith(b"\n"):
            raise CompilerExited(self._why_closed())
        return _decode(line.decode())
