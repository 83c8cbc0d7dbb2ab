"""Builds every package, and tries each way to install them. It needs `uv` and a package index.

    python tools/check_release.py [--dist FOLDER] [--python VERSION] [CHECK ...]

The sdists and wheels stay in FOLDER. `git` installs what is committed, and the others what is in
the working tree.
"""

import argparse
import json
import os
import subprocess
import sys
import tempfile
from pathlib import Path

CHECKOUT = Path(__file__).resolve().parent.parent
PACKAGES = sorted(path.parent for path in CHECKOUT.glob("packages/*/pyproject.toml"))
PLATFORMS = ("x86_64-pc-windows-msvc", "aarch64-apple-darwin", "x86_64-manylinux_2_35")
OLDEST_MACOS = "14.0"
WINDOWED = ("app", "route-editor", "vehicle-editor", "signal-editor")
IMPORT_ALL = """
import importlib, pkgutil, sys
package = importlib.import_module(sys.argv[1])
for module in pkgutil.walk_packages(package.__path__, package.__name__ + "."):
    if not module.name.endswith("__main__"):
        importlib.import_module(module.name)
"""


class Release:
    def __init__(self, dist: Path, python: str, scratch: Path) -> None:
        self._dist, self._python = dist.resolve(), python
        # A name that has broken many a script.
        self._folder = scratch / "Gleis für Züge"
        self._folder.mkdir()
        self._programs = self._folder / "venv" / ("Scripts" if os.name == "nt" else "bin")

    def _call(self, *command: object) -> None:
        environment = {key: value for key, value in os.environ.items() if key != "PYTHONPATH"}
        environment |= dict.fromkeys(("XDG_CONFIG_HOME", "XDG_DATA_HOME"), str(self._folder))
        environment["VIRTUAL_ENV"] = str(self._programs.parent)
        environment["MACOSX_DEPLOYMENT_TARGET"] = OLDEST_MACOS
        words = [str(word) for word in command]
        done = subprocess.run(words, cwd=self._folder, env=environment, capture_output=True)
        if done.returncode:
            sys.exit(f"{' '.join(words)[:300]}\n{done.stderr.decode(errors='replace')}")

    def _new_environment(self, *options: str) -> None:
        self._call("uv", "venv", "--clear", "--python", self._python, *options, "venv")

    def _install(self, *packages: Path) -> None:
        names = (f"railsim-{package.name}" for package in packages)
        self._new_environment()
        self._call("uv", "pip", "install", "--refresh", "--find-links", self._dist, *names)

    def _try_the_programs(self) -> None:
        programs, flags = self._programs, ("--scenario", "example:probefahrt")
        for program in programs.glob("railsim-*"):
            self._call(program, "--version")
        self._call(programs / "railsim-run", *flags, "--loco", "example:br101_afb", "--report", "r")
        report = json.loads((self._folder / "r").read_text(encoding="utf-8"))
        if not report["success"] or report["warnings"]:
            sys.exit(f"the example scenario did not run cleanly: {report['warnings']}")
        for name in WINDOWED:
            more = {"app": flags, "route-editor": ("--offline",)}.get(name, ())
            picture = ("--size", "640x360", "--screenshot", f"{name}.png")
            self._call(programs / f"railsim-{name}", *more, *picture)

    def build(self) -> None:
        """Each wheel is built from its sdist."""
        for package in PACKAGES:
            self._call("uv", "build", "--python", self._python, "--out-dir", self._dist, package)

    def alone(self) -> None:
        """All modules of a package import with only what it declares."""
        for package in PACKAGES:
            self._install(package)
            name = f"railsim.{package.name.replace('-', '_')}"
            self._call(self._programs / "python", "-c", IMPORT_ALL, name)

    def wheels(self) -> None:
        self._install(*PACKAGES)
        self._try_the_programs()

    def git(self) -> None:
        self._new_environment("--seed")
        self._call(self._programs / "python", "-m", "pip", "install", f"git+{CHECKOUT.as_uri()}")
        self._try_the_programs()

    def editable(self) -> None:
        self._new_environment("--seed")
        self._call(self._programs / "python", "-m", "pip", "install", "-e", *PACKAGES)
        self._try_the_programs()

    def platforms(self) -> None:
        """Nobody needs a compiler."""
        wanted = self._folder / "wanted.txt"
        wanted.write_text("".join(f"railsim-{package.name}\n" for package in PACKAGES))
        resolve = ("uv", "pip", "compile", wanted, "--find-links", self._dist, "--no-build")
        for platform in PLATFORMS:
            for version in ("3.11", "3.13"):
                self._call(*resolve, "--python-platform", platform, "--python-version", version)


def main() -> None:
    checks = ("platforms", "alone", "wheels", "git", "editable")
    parser = argparse.ArgumentParser(description=__doc__.partition("\n")[0])
    parser.add_argument("checks", nargs="*", metavar="CHECK", help=f"of {', '.join(checks)}")
    parser.add_argument("--dist", type=Path, default=Path("dist"), metavar="FOLDER")
    parser.add_argument("--python", default=sys.executable, metavar="VERSION")
    arguments = parser.parse_args()
    if unknown := set(arguments.checks) - set(checks):
        parser.error(f"there is no check {min(unknown)}")
    with tempfile.TemporaryDirectory() as scratch:
        release = Release(arguments.dist, arguments.python, Path(scratch))
        for check in ("build", *(arguments.checks or checks)):
            getattr(release, check)()
            print(f"{check}: passed", flush=True)


if __name__ == "__main__":
    main()
