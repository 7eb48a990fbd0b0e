"""Reads and steers the decisions of rbc, a region-based compiler for LLVM."""

from .client import Client, Node, Pause
from .connection import CompilerExited, Error, Gone, NoSuchNode, Refused, RequestError
from .sessions import Compile, Driver, Server
from .tools import find_plugin, find_tool

__all__ = [
    "Client",
    "Compile",
    "CompilerExited",
    "Driver",
    "Error",
    "Gone",
    "NoSuchNode",
    "Node",
    "Pause",
    "Refused",
    "RequestError",
    "Server",
    "find_plugin",
    "find_tool",
]
