"""Lists each file that includes a folder which comes after its own.

Usage: check-layers.py ROOT
"""

import re
import sys
from pathlib import Path

root = Path(sys.argv[1])
listing = (root / "lib/CMakeLists.txt").read_text()
order = re.findall(r"add_subdirectory\((\w+)\)", listing)
faults = [
    f"{file.relative_to(root)} includes {used}"
    for position, folder in enumerate(order, start=1)
    for file in [*root.glob(f"lib/{folder}/*"), *root.glob(f"include/rbc/{folder}/*")]
    for used in re.findall(r'#include "(?:rbc|\.\.)/(\w+)/', file.read_text())
    if used not in order[:position]
]
sys.exit("\n".join(faults) or None)
