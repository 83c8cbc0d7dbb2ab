"""What a package says of itself is true. `tools/check_release.py` tries it with real installs."""

import ast
import re
import sys
import tomllib
from importlib.metadata import packages_distributions
from pathlib import Path

import pytest

ROOT = Path(__file__).resolve().parent.parent
PACKAGES = sorted(path.parent for path in ROOT.glob("packages/*/pyproject.toml"))
OWNERS = packages_distributions() | {"pyron": ["python-ron"]}


def project_of(folder):
    return tomllib.loads((folder / "pyproject.toml").read_text("utf-8"))["project"]


def name_in(requirement):
    return re.match(r"[\w.-]+", requirement)[0].lower().replace("_", "-")


def modules_imported_by(package):
    for file in package.glob("src/**/*.py"):
        for node in ast.walk(ast.parse(file.read_bytes())):
            if isinstance(node, ast.Import):
                yield from (alias.name for alias in node.names)
            elif isinstance(node, ast.ImportFrom):
                yield from (f"{node.module}.{alias.name}" for alias in node.names)


def distributions_of(module):
    top, *rest = module.split(".")
    if top == "railsim":
        return {name_in(f"railsim-{rest[0]}")}
    return set() if top in sys.stdlib_module_names else {*map(name_in, OWNERS[top])}


@pytest.mark.parametrize("package", PACKAGES, ids=lambda package: package.name)
def test_a_package_declares_all_that_it_imports(package):
    project = project_of(package)
    extras = [one for extra in project.get("optional-dependencies", {}).values() for one in extra]
    declared = {*map(name_in, [project["name"], *project.get("dependencies", ()), *extras])}
    needed = map(distributions_of, set(modules_imported_by(package)))
    assert {min(names) for names in needed if names and not names & declared} == set()


def test_the_root_lists_every_package_and_all_have_its_version():
    root, projects = project_of(ROOT), [project_of(package) for package in PACKAGES]
    assert sorted(map(name_in, root["dependencies"])) == sorted(one["name"] for one in projects)
    assert {one["version"] for one in projects} == {root["version"]}
