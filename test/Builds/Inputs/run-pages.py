"""Runs the shell blocks of the manual's pages, and checks their links.

A page's blocks run in order, in one shell, in a copy of the current folder. A
comment on the line above a block changes that:

    <!-- not run: REASON -->
    <!-- file: NAME -->        saves the block, in any language, under that name
"""

import re
import shlex
import shutil
import subprocess
import sys
import tempfile
from pathlib import Path

BLOCK = re.compile(
    r"^(?:<!-- (?:(?P<skip>not run): .+|file: (?P<file>\S+)) -->\n)?"
    r"```(?P<language>\w*)\n(?P<text>(?s:.*?))^```$",
    re.MULTILINE,
)


def script_of(page):
    lines = []
    for block in BLOCK.finditer(page.read_text()):
        if block["file"]:
            lines.append(f"printf %s {shlex.quote(block['text'])} >{block['file']}\n")
        elif block["language"] == "sh" and not block["skip"]:
            lines.append(block["text"])
    return "".join(lines)


def anchors_of(page):
    headings = re.findall(r"^#+ (.*)", BLOCK.sub("", page.read_text()), re.MULTILINE)
    return {re.sub(r"[^\w -]", "", text.lower()).replace(" ", "-") for text in headings}


def broken_links(page):
    prose = re.sub(r"`[^`]*`", "", BLOCK.sub("", page.read_text()))
    for path, anchor in re.findall(r"\]\((?!\w+:)([^)#]*)(?:#([^)]*))?\)", prose):
        target = page.parent / path if path else page
        if not target.exists() or anchor and anchor not in anchors_of(target):
            yield f"{path}#{anchor}"


def passes(page):
    links = list(broken_links(page))
    for link in links:
        print(f"{page}: the link {link} leads nowhere")
    with tempfile.TemporaryDirectory(prefix="rbc-manual-") as scratch:
        folder = shutil.copytree(".", Path(scratch, "app"), symlinks=True)
        done = subprocess.run(
            ["bash", "-euxo", "pipefail", "-c", script_of(page)],
            cwd=folder,
            stdin=subprocess.DEVNULL,
            stdout=subprocess.PIPE,
            stderr=subprocess.STDOUT,
        )
    if done.returncode != 0:
        print(f"{page}: a command failed:\n{done.stdout.decode(errors='replace')}")
    return done.returncode == 0 and not links


if __name__ == "__main__":
    sys.exit(not all([passes(Path(page)) for page in sys.argv[1:]]))
