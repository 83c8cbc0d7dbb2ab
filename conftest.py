"""Fixtures for the tests of every package."""

import os
import shutil
import threading
import time
from collections import Counter
from contextlib import ExitStack, closing, suppress
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from pathlib import Path
from types import SimpleNamespace
from urllib.parse import parse_qsl, urlsplit

import pytest


def pytest_collection_modifyitems(items):
    """Long files first, or one worker would be left alone with the few slow tests in a window."""
    counts = Counter(item.path for item in items)
    items.sort(key=lambda item: (item.path.name != "test_real_window.py", -counts[item.path]))


@pytest.fixture(scope="session", autouse=True)
def _no_users_files(tmp_path_factory):
    """No test meets the settings, saves and mods of whoever runs it."""
    with pytest.MonkeyPatch.context() as patch:
        for variable in ("XDG_CONFIG_HOME", "XDG_DATA_HOME"):
            patch.setenv(variable, str(tmp_path_factory.mktemp("home")))
        yield


@pytest.fixture
def installed_example(tmp_path, monkeypatch):
    """The example mod as pip installs it, inside the package, and a data folder with no mods."""
    from railsim.mod_runtime import discovery

    shipped = tmp_path.resolve() / "shipped"
    shutil.copytree(discovery.shipped_folder() / "example", shipped / "example")
    monkeypatch.setattr(discovery, "_PACKAGED_MODS", shipped)
    monkeypatch.setenv("XDG_DATA_HOME", str(tmp_path / "data"))
    monkeypatch.chdir(tmp_path)
    return shipped / "example"


@pytest.fixture(scope="session")
def reference_data():
    """Third-party files that are not ours to ship, kept beside the checkout."""
    folder = Path(__file__).resolve().parent.parent / "shared" / "data"
    if not folder.is_dir():
        pytest.skip(f"third-party reference data is not at {folder}")
    return folder


@pytest.fixture
def kept():
    """Returns what it is given, and closes it after the test."""
    with ExitStack() as stack:
        yield lambda thing: stack.enter_context(closing(thing))


@pytest.fixture
def write_mod(tmp_path):
    """Writes a mod from texts by path, and returns the folder of mods that it is in."""

    def write(files, *, id="m", manifest="", root="mods"):
        everything = {"mod.ron": f'(id: "{id}", name: "{id}", {manifest})'} | files
        for name, text in everything.items():
            file = tmp_path / root / id / name
            file.parent.mkdir(parents=True, exist_ok=True)
            file.write_text(text, encoding="utf-8")
        return tmp_path / root

    return write


@pytest.fixture(scope="session")
def lacking():
    """Call it when the machine lacks something: a user's run skips, but CI must have it all."""
    return pytest.fail if os.environ.get("CI") else pytest.skip


@pytest.fixture(scope="session")
def open_gl(lacking):
    """Makes sure that pictures can be drawn without a display."""
    from railsim.world_render import Display, DisplayError

    try:
        Display((64, 64)).close()
    except DisplayError as error:
        lacking(str(error))


@pytest.fixture
def speak(monkeypatch):
    """Sets the language of all texts, which is English to begin with."""
    from railsim.i18n import set_language

    def choose(code):
        monkeypatch.setenv("TRAINSIM_LANG", code)
        set_language(None)

    choose("en")
    yield choose
    set_language(None)


@pytest.fixture
def own_catalogues(monkeypatch):
    """What a test adds with `add_catalogue` goes with it."""
    from railsim.i18n import messages

    monkeypatch.setattr(messages, "_added", {})
    monkeypatch.setattr(messages, "_added_ids", {code: set() for code in messages.LANGUAGES})
    yield
    messages.message_ids.cache_clear()
    messages._format.cache_clear()


@pytest.fixture
def serve():
    """Starts an HTTP server on loopback, which has an `address` and a list of its `requests`.

    `answer(request)` gives the body, or status, body and headers. A body may be a list of parts,
    among which a number is a pause in seconds.
    """
    servers = []

    def start(answer):
        class Handler(BaseHTTPRequestHandler):
            def do_GET(self):
                url = urlsplit(self.path)
                query = dict(parse_qsl(url.query, keep_blank_values=True))
                request = SimpleNamespace(
                    path=url.path, query=query, headers=self.headers, time=time.monotonic()
                )
                server.requests.append(request)
                reply = answer(request)
                status, body, headers = reply if isinstance(reply, tuple) else (200, reply, {})
                with suppress(OSError):
                    self.send_response(status)
                    for header in headers.items():
                        self.send_header(*header)
                    self.end_headers()
                    for part in body if isinstance(body, list) else [body]:
                        self.wfile.write(part) if isinstance(part, bytes) else time.sleep(part)

            def log_message(self, *_):
                pass

        server = ThreadingHTTPServer(("127.0.0.1", 0), Handler)
        server.address, server.requests = f"http://127.0.0.1:{server.server_port}", []
        threading.Thread(target=server.serve_forever, args=(0.01,), daemon=True).start()
        servers.append(server)
        return server

    yield start
    for server in servers:
        server.shutdown()
        server.server_close()
