"""Reads what `comparison.py` needs from an x86-64 ELF object.

It uses GNU objdump, which starts four times as fast as LLVM's.
"""

import re
from collections import Counter, defaultdict
from dataclasses import dataclass, field
from pathlib import Path

from .. import measure

# Stands for the unknown target of a call or jump through a pointer.
INDIRECT = "a pointer"

SYMBOL = re.compile(
    r"^(?P<address>[0-9a-f]+) (?P<flags>.{7}) (?P<section>\S+)\t[0-9a-f]+ "
    r"(?:\.(?P<visibility>hidden|protected|internal) )?(?P<name>.+)$",
    re.MULTILINE,
)
# objdump shows only which section comes first in a COMDAT group.
GROUPED_SECTION = re.compile(r"LINK_ONCE_DISCARD\n *\d+ (\S+)")
INLINE_PREFIXES = ("_Z", "DW.ref.", "__clang_call_terminate")
RELOCATION = r"R_(?P<type>\w+)\s+(?P<symbol>\S+?)(?P<addend>[-+]0x[0-9a-f]+)?$"
DATA_RELOCATION = re.compile(RELOCATION, re.MULTILINE)
# Only branches and instructions with a relocation match.
REFERENCE = re.compile(
    r":\t(?P<branch>call|j[a-z]+) +(?:(?P<address>[0-9a-f]+) <.*>|\*(?P<pointer>.*))$"
    rf"|:\t(?P<operation>[a-z]+)[^\t\n]*\t[0-9a-f]+: {RELOCATION}",
    re.MULTILINE,
)
SWITCH = re.compile(
    r"movslq .*,4\),.*\n.*\tadd .*\n(?:.*\n){0,4}?.*\tjmp +\*%.*"
    r"|\tjmp +\*0x0\(,%\w+,8\).*\.rodata.*"
)
FRAME_ADDRESS = re.compile(r"\tlea .*\(%r[sb]p\)|\tmov +%rsp,%(?!rbp)|\(%r[sb]p,")
JUMP = re.compile(r"^ *([0-9a-f]+):\tj[a-z]+ +([0-9a-f]+) <.*>$", re.MULTILINE)
PROBE = re.compile(r"\$0x1000,%rsp\n.*\tmovq +\$0x0,\(%rsp\)|\txorq +\$0x0,\(%rsp\)")
START_UP_SECTIONS = (".init_array", ".ctors", ".preinit_array")
# These mention every function, without giving its address to the program.
METADATA_SECTIONS = (".debug", ".eh_frame", ".llvm", ".gcc_except", "__patchable")


@dataclass(frozen=True)
class Definition:
    """A symbol that other objects can see."""

    binding: str  # strong, weak, or inline for a copy that any file may emit
    visibility: str

    @property
    def is_inline(self) -> bool:
        return self.binding == "inline"


@dataclass
class Function:
    calls: set[str] = field(default_factory=set)
    jumps: set[str] = field(default_factory=set)
    # How many calls and jumps go to each callee.
    sites: Counter[str] = field(default_factory=Counter)
    frame_bytes: int = 0
    has_dynamic_frame: bool = False
    points_into_frame: bool = False
    jumps_back: bool = False
    returns: bool = True
    has_canary: bool = False
    has_endbr: bool = False
    has_probes: bool = False

    @property
    def callees(self) -> set[str]:
        return self.calls | self.jumps


@dataclass
class Object:
    undefined: set[str] = field(default_factory=set)  # without the weak ones
    definitions: dict[str, Definition] = field(default_factory=dict)
    # Of several names for one function, the first in sorted order is used.
    functions: dict[str, Function] = field(default_factory=dict)
    address_taken: set[str] = field(default_factory=set)
    start_up: set[str] = field(default_factory=set)


def frame_flags(output: Path | str) -> list[str]:
    """clang's flags to list frame sizes beside an object, where `read` finds them."""
    return ["-Xclang", "-stack-usage-file", "-Xclang", f"{output}.su"]


class _Reader:
    def __init__(self) -> None:
        self.object = Object()
        self.function_at: dict[tuple[str, int], str] = {}
        self.first_name: dict[str, str] = {}
        self.sections: set[str] = set()

    def read_symbols(self, listing: str) -> None:
        names = defaultdict(list)
        grouped = set(GROUPED_SECTION.findall(listing))
        for symbol in SYMBOL.finditer(listing):
            name, flags, section = symbol["name"], symbol["flags"], symbol["section"]
            weak = flags[1] == "w"
            if section == "*UND*":
                if not weak:
                    self.object.undefined.add(name)
                continue
            self.sections.add(section)
            if flags[0] != "l":
                visibility = symbol["visibility"] or "default"
                binding = "weak" if weak else "strong"
                if weak and (section in grouped or name.startswith(INLINE_PREFIXES)):
                    binding = "inline"
                self.object.definitions[name] = Definition(binding, visibility)
            if flags[6] == "F":
                names[section, int(symbol["address"], 16)].append(name)
        for place, aliases in names.items():
            self.function_at[place] = first = min(aliases)
            self.first_name.update(dict.fromkeys(aliases, first))
            self.object.functions[first] = Function()

    def target(self, relocation: re.Match[str], in_code: bool) -> str | None:
        """The symbol that is meant, or the function at a section's offset."""
        symbol, offset = relocation["symbol"], int(relocation["addend"] or "0", 16)
        # An instruction's displacement counts from its end.
        if in_code and relocation["type"].endswith(("PC32", "PLT32")):
            offset += 4
        symbol = symbol.removeprefix(".L").removesuffix("$local")
        if symbol in self.sections:
            return self.function_at.get((symbol, offset))
        return self.first_name.get(symbol, symbol)

    def read_data(self, section: str, listing: str) -> None:
        if section.startswith(METADATA_SECTIONS):
            return
        for relocation in DATA_RELOCATION.finditer(listing):
            if name := self.target(relocation, in_code=False):
                self.object.address_taken.add(name)
                if section.startswith(START_UP_SECTIONS):
                    self.object.start_up.add(name)

    def read_function(self, section: str, name: str, code: str) -> None:
        function = self.object.functions[name]
        function.has_endbr = "endbr64" in code.partition("\n")[0]
        function.has_probes = bool(PROBE.search(code))
        function.points_into_frame = bool(FRAME_ADDRESS.search(code))
        function.jumps_back = any(
            int(to, 16) < int(at, 16) for at, to in JUMP.findall(code)
        )
        code = SWITCH.sub("", code)
        for found in REFERENCE.finditer(code):
            operation = found["branch"] or found["operation"]
            if found["address"]:
                target = self.function_at.get((section, int(found["address"], 16)))
                if target == name and operation != "call":
                    continue  # A loop.
            elif "\t" in found[0][2:]:
                relocation = DATA_RELOCATION.search(found[0])
                assert relocation
                target = self.target(relocation, in_code=True)
                if found["pointer"] and "GOTPCREL" not in relocation["type"]:
                    target = INDIRECT
            else:
                target = INDIRECT
            if not target:
                continue
            if operation == "call" or operation.startswith("j"):
                (function.calls if operation == "call" else function.jumps).add(target)
                function.sites[target] += 1
            else:
                self.object.address_taken.add(target)
        function.has_canary = "__stack_chk_fail" in code
        function.returns = "\tret" in code or bool(function.jumps)

    def read_code(self, section: str, listing: str) -> None:
        _, *parts = re.split(r"(?m)^([0-9a-f]+) <.*>:\n", listing)
        code: dict[str, str] = defaultdict(str)
        name = None
        for address, text in zip(parts[::2], parts[1::2]):
            # A label in inline assembly continues the function before it.
            if name := self.function_at.get((section, int(address, 16)), name):
                code[name] += text
        for name, text in code.items():
            self.read_function(section, name, text)

    def read_frames(self, listing: str) -> None:
        for name, size, kind in re.findall(r"([^:\n]+)\t(\d+)\t(\w+)", listing):
            if function := self.object.functions.get(self.first_name.get(name, name)):
                function.frame_bytes = int(size)
                function.has_dynamic_frame = kind == "dynamic"


def read(file: Path) -> Object:
    """Reads an object that was compiled with `frame_flags`."""

    def sections(heading: str, *flags: str) -> tuple[str, list[tuple[str, str]]]:
        command: measure.Command = ["objdump", "--wide", *flags, file]
        listing = measure.run(command, env={"LC_ALL": "C"}).stdout
        start, *parts = re.split(f"(?m)^{heading}:$", listing)
        return start, list(zip(parts[::2], parts[1::2]))

    symbols, relocations = sections(r"RELOCATION RECORDS FOR \[(.*)\]", "-htr")
    _, code = sections("Disassembly of section (.*)", "-dr", "--no-show-raw-insn")
    reader = _Reader()
    reader.read_symbols(symbols)
    code_sections = {section for section, _ in code}
    for section, listing in relocations:
        if section not in code_sections:
            reader.read_data(section, listing)
    for section, listing in code:
        reader.read_code(section, listing)
    # clang writes no list for a file without functions.
    if (frames := Path(f"{file}.su")).exists():
        reader.read_frames(frames.read_text())
    return reader.object
