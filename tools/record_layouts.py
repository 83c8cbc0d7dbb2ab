"""Has Chromium lay out the test pages of html-display: `python tools/record_layouts.py`."""

import html
import json
import os
import re
import shutil
import subprocess
import tempfile
import tomllib
from pathlib import Path

TESTS = Path(__file__).resolve().parent.parent / "packages" / "html-display" / "tests"
# The contract of a display, said in CSS. Liberation Mono's characters are 0.6 em wide.
RESET = """<!DOCTYPE html><meta charset="utf-8"><style>
* { all: unset; display: block; position: relative; box-sizing: border-box }
:where(html) { font: 14px/1.2 "Liberation Mono"; overflow: hidden }
:where(html) { text-rendering: geometricPrecision }
:where(html, body) { height: 100% }
:where([hidden]) { visibility: hidden }
head, style, script { display: none }
</style>"""
MEASURE = """<script>onload = () => {
  const boxes = frame => [...frame.contentDocument.querySelectorAll("*")]
    .filter(element => element.getClientRects().length)
    .map(element => [element.localName, element.getBoundingClientRect()])
    .map(([tag, box]) => [tag, ...[box.x, box.y, box.width, box.height].map(n => +n.toFixed(2))]);
  const frames = [...document.querySelectorAll("iframe")];
  document.body.textContent = JSON.stringify(Object.fromEntries(frames.map(f => [f.id, boxes(f)])));
}</script>"""
QUIET = "--headless --disable-gpu --disable-quic --no-first-run --disable-background-networking "
QUIET += "--disable-component-update --disable-sync"


def main():
    chromium = shutil.which("chromium") or shutil.which("google-chrome")
    if not chromium:
        raise SystemExit("Chromium is not on the PATH. It and the font Liberation Mono are needed.")
    pages = tomllib.loads((TESTS / "pages.toml").read_text("utf-8"))
    frames = (
        f'<iframe id="{name}" width=256 height=160 srcdoc="{html.escape(RESET + page)}"></iframe>'
        for name, page in pages.items()
    )
    is_root = hasattr(os, "geteuid") and os.geteuid() == 0
    with tempfile.TemporaryDirectory() as folder:
        file = Path(folder) / "pages.html"
        file.write_text(f'<meta charset="utf-8">{MEASURE}{"".join(frames)}', "utf-8")
        flags = [*QUIET.split(), f"--user-data-dir={folder}", *["--no-sandbox"] * is_root]
        dom = subprocess.check_output([chromium, *flags, "--dump-dom", file.as_uri()], text=True)
    boxes = json.loads(html.unescape(re.search(r"<body>(.*)</body>", dom, re.DOTALL)[1]))
    version = subprocess.check_output([chromium, "--version"], text=True).split()[:2]
    rows = ",\n".join(f"  {json.dumps(name)}: {json.dumps(each)}" for name, each in boxes.items())
    text = f'{{"recorded with": "{" ".join(version)}", "pages": {{\n{rows}\n}}}}\n'
    (TESTS / "chromium.json").write_text(text, "utf-8")


if __name__ == "__main__":
    main()
