"""Opens a page in Chromium, runs a script in it, and prints what that says.

Usage: browse.py PAGE SCRIPT
"""

import html
import os
import subprocess
import sys
import tempfile
from pathlib import Path

PRELUDE = """<script>
const said = [], say = line => said.push(line);
const all = selector => [...document.querySelectorAll(selector)];
const text = selector => document.querySelector(selector).textContent;
const click = selector => document.querySelector(selector).click();
function filter(wanted) {
  document.querySelector("#filter").value = wanted;
  document.querySelector("#filter").dispatchEvent(new Event("input"));
}
onerror = say;
onload = () => document.documentElement.replaceChildren(said.join("\\n"));
</script>"""
FLAGS = """--headless --disable-gpu --disable-quic --no-first-run --disable-sync
--disable-background-networking --disable-component-update --disable-dev-shm-usage
--no-proxy-server --dump-dom""".split() + ["--host-resolver-rules=MAP * ~NOTFOUND"]

page, script = (Path(name).read_text() for name in sys.argv[1:])
page = page.replace("<body>", f"<body>{PRELUDE}")
with tempfile.TemporaryDirectory(ignore_cleanup_errors=True) as folder:
    copy = Path(folder, "page.html")
    copy.write_text(page.replace("</body>", f"<script>{script}</script></body>"))
    as_root = ["--no-sandbox"] if os.geteuid() == 0 else []
    command = ["chromium", *FLAGS, *as_root, f"--user-data-dir={folder}/user"]
    print(html.unescape(subprocess.check_output([*command, copy.as_uri()], text=True)))
