"""The shell, worked by mouse and keys, around the smallest editor there can be."""

import errno
import os
import threading
from pathlib import Path
from types import SimpleNamespace

import pytest

from railsim.content import SceneryObject
from railsim.editor_ui import (
    Command,
    Dialog,
    Editor,
    Form,
    Panel,
    editor_parser,
    fields,
    file_dialogs,
    run_editor,
    widgets,
)
from railsim.editor_ui.preferences import preferences_file
from railsim.editor_ui.testing import Driver
from railsim.editor_ui.window import Button, CloseEvent, MouseButtonEvent
from railsim.i18n import add_catalogue, translate
from railsim.schema import InputError
from railsim.world_render.window.events import KeyEvent, PointerEvent

pytestmark = pytest.mark.usefixtures("open_gl", "speak", "home")
MAST = '// Keep me.\n(name: "Mast", model: "m.glb", height: 1.0)\n'


class ObjectEditor(Editor):
    program, title, spec_type = "object-editor", "menu-edit", SceneryObject

    def blank(self):
        return SceneryObject(name="New", model="")

    def panels(self):
        return [
            Panel("dialog-open", lambda: None, "centre"),
            Panel("field-name", lambda: Form("object").edit(self.document), "left"),
            Panel("panel-findings", lambda: None),
            Panel("field-file", lambda: widgets.text("The second tab")),
        ]

    def commands(self):
        return [
            Command("editor-up", lambda: self.document.set("up", ("height",), 9.0), None, ["U"])
        ]


@pytest.fixture
def home(tmp_path, monkeypatch):
    for variable in ("XDG_CONFIG_HOME", "XDG_DATA_HOME"):
        monkeypatch.setenv(variable, str(tmp_path / "home"))


@pytest.fixture
def file(tmp_path):
    (tmp_path / "mast.ron").write_text(MAST, encoding="utf-8")
    return tmp_path / "mast.ron"


@pytest.fixture
def user(file):
    with Driver(ObjectEditor, file, size=(1000, 700)) as driver:
        yield driver


def test_a_decimal_comma_is_taken_and_saved_into_the_authors_text(user, file):
    user.fill("object.height", "2,5")
    user.press("Ctrl+S")
    assert file.read_text(encoding="utf-8") == MAST.replace("1.0", "2.5")
    assert user.shows("Saved mast.ron")


@pytest.mark.parametrize(
    ("code", "typed", "warns"),
    [("de", "1.250", True), ("de", "1,250", False), ("en", "1,250", True), ("en", "1.250", False)],
)
def test_a_mark_that_may_have_grouped_thousands_is_pointed_out(user, speak, code, typed, warns):
    speak(code)
    user.fill("object.height", typed)
    assert (user.document.value.height, user.shell.notice is not None) == (1.25, warns)


def test_escape_closes_a_menu(user):
    user.click("menu-file")
    assert "command-new" in user.names
    user.press("Escape")
    user.frames(2)
    assert "command-new" not in user.names


def test_a_tab_takes_a_click_that_comes_in_one_frame_with_the_move(user):
    user.click("panel-findings")
    x, y = user.place("field-file")
    user.shell.handle(PointerEvent(x / 1000, y / 700))
    for is_down in (True, False):
        user.shell.handle(MouseButtonEvent(Button.Left, is_down))
    assert not user.shows("The second tab")
    user.frames(5)
    assert user.shows("The second tab")


def test_a_shortcut_counts_though_control_is_let_go_in_the_frame_of_its_letter(user):
    user.click("object.name")
    user.send(KeyEvent("ControlLeft", True))
    for key, is_down in (("KeyA", True), ("ControlLeft", False), ("KeyA", False)):
        user.shell.handle(KeyEvent(key, is_down))
    user.frames(3)
    user.type("Turm")
    assert user.document.value.name == "Turm"


def test_saving_while_typing_saves_what_was_typed(user, file):
    user.click("object.height")
    user.type("3")
    user.press("Ctrl+S")
    assert file.read_text(encoding="utf-8") == MAST.replace("1.0", "3.0")


def test_a_drag_and_all_that_is_typed_into_a_field_are_one_step_each(user):
    x, y = user.place("object.height:label")
    user.drag((x, y), (x + 50, y), steps=5)
    assert user.document.value.height == 1.5
    user.click("object.name")
    user.press("Ctrl+A")
    for letter in "Turm":
        user.type(letter)
    user.press("Enter")
    user.press("Ctrl+Z")
    assert (user.document.value.name, user.document.value.height) == ("Mast", 1.5)
    user.menu("menu-edit", "command-undo")
    assert not user.document.is_modified
    user.press("Ctrl+Y")
    user.press("Ctrl+Shift+Z")
    assert user.document.value.name == "Turm"


def test_a_number_out_of_range_is_refused_with_the_range(user):
    user.click("object.footprint:given")
    user.fill("object.footprint.length", "4")
    user.fill("object.footprint.length", "-4")
    assert user.document.value.footprint.length == 4
    assert user.shows("at least 0 m")


def test_escape_brings_back_the_number(user):
    user.click("object.height")
    user.type("77")
    assert user.document.value.height == 77
    user.press("Escape")
    assert not user.document.is_modified


def test_a_long_list_is_searched_and_closed_by_keys_that_its_dialog_does_not_get(user):
    class Asking(Dialog):
        track = 0

        def draw(self):
            self.track = fields.combo("track", self.track, {n: f"Track {n}" for n in range(30)})
            if self.buttons("dialog-open"):
                self.close()

    user.shell.open_dialog(dialog := Asking("Which?"))
    for typed, key in (("17", "Enter"), ("23", "Escape")):
        user.click("track")
        user.type(typed)
        user.press(key)
        assert (dialog.track, dialog.is_open, "track:search" in user.names) == (17, True, False)


def test_lists_grow_and_shrink(user):
    for index, distance in enumerate(("100", "400")):
        user.click("object.lod_distances:add")
        user.fill(f"object.lod_distances.{index}", distance)
    user.click("object.lod_distances.0:remove")
    assert user.document.value.lod_distances == (400,)


def test_a_letter_is_no_shortcut_while_the_user_types(user):
    user.click("object.name")
    user.press("U")
    assert user.document.value.height == 1
    user.press("Enter")
    user.press("U")
    assert user.document.value.height == 9


@pytest.mark.parametrize(
    ("answer", "ends", "height"),
    [
        ("dialog-cancel", False, "1.0"),
        ("dialog-discard", True, "1.0"),
        ("dialog-save", True, "9.0"),
    ],
)
def test_closing_the_window_asks_about_unsaved_work(user, file, answer, ends, height):
    user.press("U")
    user.send(CloseEvent())
    user.click(answer)
    assert user.shell.has_ended == ends
    assert file.read_text(encoding="utf-8") == MAST.replace("1.0", height)


def test_a_message_does_not_keep_the_window_from_closing(user):
    user.shell.fail("Something was refused")
    user.frames(2)
    user.send(CloseEvent())
    user.frames(2)
    assert user.shell.has_ended


def test_a_read_only_folder_gives_a_message_and_the_work_is_saved_elsewhere(
    user, file, monkeypatch
):
    def refusing(path, mode="r", *others, open=Path.open, **more):
        # Permissions would not stop a test that runs as root.
        if path.parent == file.parent and "x" in mode:
            raise PermissionError(errno.EACCES, "Permission denied")
        return open(path, mode, *others, **more)

    (file.parent / "other").mkdir()
    monkeypatch.setattr(Path, "open", refusing)
    user.press("U")
    user.press("Ctrl+Q")
    user.click("dialog-save")
    assert user.shows("mast.ron: cannot write the file: Permission denied")
    assert not user.shell.has_ended
    user.click("dialog-save-as")
    user.click("files.entry.other")
    user.choose_file("rescued")
    assert (file.parent / "other/rescued.ron").read_text("utf-8") == MAST.replace("1.0", "9.0")
    assert (file.read_text("utf-8"), user.shell.has_ended) == (MAST, True)


def test_the_built_in_dialog_asks_before_replacing_a_file(user, file):
    user.press("Ctrl+N")
    user.press("Ctrl+S")
    user.choose_file(file)
    assert user.shows("mast.ron exists already")
    assert file.read_text(encoding="utf-8") == MAST
    user.click("dialog-replace")
    assert "New" in file.read_text(encoding="utf-8")


def test_the_systems_dialog_is_used_where_there_is_one(user, file, monkeypatch):
    answered = SimpleNamespace(ready=lambda _: True, result=lambda: str(file.parent / "copy"))
    monkeypatch.setattr(
        file_dialogs, "portable_file_dialogs", SimpleNamespace(save_file=lambda *_: answered)
    )
    user.shell.uses_system_dialogs = True
    user.press("Ctrl+Shift+S")
    assert (file.parent / "copy.ron").read_text(encoding="utf-8") == MAST


def test_a_broken_file_gives_a_message_and_the_document_stays(user, file):
    (file.parent / "broken.ron").write_text("(name: 3)", encoding="utf-8")
    user.press("Ctrl+O")
    user.choose_file("broken.ron")
    assert user.shows("broken.ron:1:8: name: expected a string")
    assert user.document.path == file


def test_a_change_on_disk_is_noticed_and_saving_over_it_asks_again(user, file):
    user.press("U")
    file.write_text(theirs := MAST.replace("Mast", "Their mast"), encoding="utf-8")
    user.frames(1, 1.5)
    user.click("dialog-keep")
    user.press("Ctrl+S")
    user.click("dialog-cancel")
    assert file.read_text(encoding="utf-8") == theirs
    file.write_text(MAST, encoding="utf-8")
    user.frames(1, 1.5)
    file.write_text(theirs, encoding="utf-8")
    user.frames(1, 1.5)
    user.click("dialog-reload")
    assert user.document.value.name == "Their mast"


def test_work_is_offered_again_after_a_crash(file):
    crashing = Driver(ObjectEditor, file, remembers=True)
    crashing.press("U")
    crashing.close(has_crashed=True)
    with Driver(ObjectEditor, remembers=True) as user:
        user.click("dialog-recover")
        assert (user.document.path, user.document.value.height) == (file, 9)
        user.press("Ctrl+S")
    assert file.read_text(encoding="utf-8") == MAST.replace("1.0", "9.0")
    with Driver(ObjectEditor, remembers=True) as user:
        assert user.shell.dialog is None


def test_language_layout_and_recent_files_are_remembered(file, speak):
    with Driver(ObjectEditor, file, remembers=True) as user:
        user.menu("menu-view", "show.panel-findings")
        edge = user.rectangle("object.name")[2] + 13
        user.drag((edge, 500), (edge + 100, 500))
        wider = user.rectangle("object.name")
        assert wider[2] > edge + 50
        user.menu("menu-view", "menu-language", "language.de")
        assert user.shows("Bearbeiten")
    speak("")
    with Driver(ObjectEditor, remembers=True) as user:
        assert user.shows("Unbenannt")
        assert user.rectangle("object.name") == wider
        assert "panel-findings" not in user.names
        user.menu("menu-file", "menu-recent", "recent.0")
        assert user.document.path == file


def test_faulty_preferences_are_named_and_each_is_kept():
    stored = preferences_file("object-editor")
    stored.parent.mkdir(parents=True)
    faults = {'{"recent": ["a.ron"],}': "line 1 column", '{"recent": 3}': "$.recent"}
    for number, (text, cause) in enumerate(faults.items(), 1):
        stored.write_text(text)
        with Driver(ObjectEditor, remembers=True) as user:
            assert user.shows(f"{stored}: ")
            assert user.shows(cause)
            assert user.shows(f"object-editor.json.{number}.bak")
    assert [file.read_text() for file in sorted(stored.parent.glob("*.bak"))] == [*faults]
    with Driver(ObjectEditor, remembers=True) as user:
        assert user.shell.dialog is None


def test_faulty_preferences_that_cannot_be_set_aside_are_not_overwritten(monkeypatch):
    def refuse(*_):
        raise PermissionError

    stored = preferences_file("object-editor")
    stored.parent.mkdir(parents=True)
    stored.write_text("{")
    monkeypatch.setattr(Path, "rename", refuse)
    with Driver(ObjectEditor, remembers=True) as user:
        assert user.shows("leaves the file as it is")
    assert stored.read_text() == "{"


def test_a_job_shows_its_progress_and_can_be_stopped(user):
    has_reported, may_go_on, results = threading.Event(), threading.Event(), []

    def work(job):
        job.report(0.5, "tile 3")
        has_reported.set()
        may_go_on.wait()
        job.report(0.6)
        results.append("went on")

    user.shell.jobs.start("Fetching", work, results.append)
    has_reported.wait()
    user.frames()
    assert user.shows("Fetching · tile 3")
    user.click("job.stop")
    may_go_on.set()
    user.settle()
    assert results == []


def test_a_lasting_job_outlives_the_document(user):
    may_end, results = threading.Event(), []
    for name in ("lasting", "of the document"):
        job = user.shell.jobs.start(name, lambda job: may_end.wait() and job.label, results.append)
        job.is_lasting = name == "lasting"
    user.press("Ctrl+N")
    may_end.set()
    user.settle()
    assert results == ["lasting"]


def test_a_refusal_in_a_job_becomes_a_dialog(user):
    def work(_):
        raise InputError("there is no such tile")

    user.shell.jobs.start("Fetching", work, print)
    user.settle()
    assert user.shows("there is no such tile")


def test_the_flags_give_a_picture_and_a_bad_file_one_line(file, tmp_path, capsys):
    def run(*words):
        return run_editor(ObjectEditor, editor_parser("", "").parse_args([*map(os.fspath, words)]))

    assert run(file, "--size", "320x200", "--screenshot", tmp_path / "shot.png") == 0
    assert (tmp_path / "shot.png").read_bytes()[16:24] == bytes([0, 0, 1, 64, 0, 0, 0, 200])
    assert run(tmp_path / "none.ron", "--frames", "1") == 1
    assert capsys.readouterr().err.endswith(
        "none.ron: cannot read the file: No such file or directory\n"
    )


@pytest.mark.usefixtures("own_catalogues")
def test_another_makers_editor_brings_its_own_texts(tmp_path):
    class MastEditor(ObjectEditor):
        title = "mast-editor"

    catalogues = {
        "en": "mast-editor = Mast editor\nfield-SceneryObject-height = Up\nfiles-untitled = Draft",
        "de": "mast-editor = Masteneditor\nfiles-untitled = Namenlos",
    }
    for code, text in catalogues.items():
        (tmp_path / code).mkdir()
        (tmp_path / code / "masts.ftl").write_text(text, "utf-8-sig")
    with Driver(ObjectEditor) as user:
        assert user.shows("Untitled")
    add_catalogue(tmp_path)
    with Driver(MastEditor) as user:
        assert user.shell.window_title.endswith("Mast editor")
        assert user.shows("Up")
        assert user.shows("Draft")
        user.menu("menu-view", "menu-language", "language.de")
        assert user.shell.window_title.endswith("Masteneditor")
        assert user.shows("Up")
        assert user.shows("Namenlos")
    assert translate("menu-file") == "Datei"
