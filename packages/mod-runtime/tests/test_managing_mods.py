import errno
import os
import stat
import zipfile
from pathlib import Path

import pytest

from railsim.content import BUILTIN_FOLDER
from railsim.mod_runtime import (
    check_mods,
    install_mod,
    installing,
    load_mods,
    pack_mod,
    set_enabled,
)
from railsim.schema import InputError

MANIFEST = '(id: "m", name: "Mine", version: "1.0")'
LFS_POINTER = "version https://git-lfs.github.com/spec/v1\noid sha256:00\nsize 9\n"


def tree(folder):
    return {
        file.relative_to(folder).as_posix(): file.is_file() and file.read_bytes()
        for file in folder.rglob("*")
    }


def zipped(folder, members):
    with zipfile.ZipFile(folder / "mod.crails", "w") as archive:
        for name, text in members.items():
            archive.writestr(name, text)
    return folder / "mod.crails"


@pytest.mark.parametrize("line_end", ["\n", "\r\n", "\r"])
@pytest.mark.parametrize(
    ("mark", "encoding"),
    [("", "utf-8"), ("", "cp1252"), ("\ufeff", "utf-8"), ("\ufeff", "utf-16-be")],
)
@pytest.mark.parametrize(
    ("before", "after"),
    [
        ("\tenabled :/* true */ true, // true\n)", "\tenabled :/* true */ false, // true\n)"),
        ('\tauthor: "x" // :)\n)\n', '\tauthor: "x", // :)\n\tenabled: false,\n)\n'),
        ('\tauthor: r#"x"#)', '\tauthor: r#"x"#, enabled: false)'),
    ],
)
def test_disabling_a_mod_changes_no_other_byte(write_mod, before, after, mark, encoding, line_end):
    def encoded(tail):
        head = '// enabled: true\n(\n\tid: "m",\n\tname: "Grün, enabled: true",\n'
        return (mark + head + tail).replace("\n", line_end).encode(encoding)

    folder = write_mod({})
    (folder / "m" / "mod.ron").write_bytes(encoded(before))
    set_enabled(load_mods([folder]).found[1], False)
    assert (folder / "m" / "mod.ron").read_bytes() == encoded(after)
    set_enabled(load_mods([folder]).found[1], True)
    assert [mod.id for mod in load_mods([folder]).loaded] == ["builtin", "m"]


def test_a_read_only_mod_and_the_built_in_content_cannot_be_switched(write_mod):
    builtin, mod = load_mods([write_mod({})]).found
    (mod.folder / "mod.ron").chmod(0o444)
    with pytest.raises(InputError, match=r"mod\.ron: .*read-only"):
        set_enabled(mod, False)
    with pytest.raises(InputError, match="always enabled"):
        set_enabled(builtin, False)


@pytest.mark.parametrize("step", ["os.fsync", "pathlib.Path.replace"])
@pytest.mark.parametrize("code", [errno.EACCES, errno.EROFS, errno.ENOSPC])
def test_a_manifest_that_cannot_be_written_is_named_and_stays_as_it_was(
    write_mod, monkeypatch, step, code
):
    def refuse(*_):
        raise OSError(code, os.strerror(code))

    mod = load_mods([write_mod({})]).found[1]
    before = tree(mod.folder)
    monkeypatch.setattr(step, refuse)
    with pytest.raises(InputError, match=rf"mod\.ron: cannot write the file: {os.strerror(code)}"):
        set_enabled(mod, False)
    assert tree(mod.folder) == before


def test_the_problems_of_a_disabled_mod_are_named_and_those_of_others_are_not(write_mod):
    write_mod({"lines/other.ron": "("}, id="other")
    write_mod({}, id="off", manifest="enabled: false")
    files = {
        "vehicles/broken.ron": "(",
        "objects/hut.ron": '(name: "Hut", model: "m/assets/HUT.glb")',
        "assets/hut.glb": LFS_POINTER,
        "assets/wall.png": LFS_POINTER,
    }
    mods = load_mods([write_mod(files, manifest='enabled: false, depends: ["off", "gone"]')])
    problems = mods.problems(next(mod for mod in mods.found if mod.id == "m"))
    assert Path(problems[0].file).name == "broken.ron"
    text = "\n".join(map(str, problems))
    assert "`off`, which is disabled" in text
    assert "`gone`, which is missing" in text
    assert "should be spelt `m/assets/hut.glb`" in text
    assert "wall.png: this is a Git LFS pointer" in text
    assert "other.ron" not in text


def test_a_packed_mod_installs_as_it_was_without_its_litter(write_mod, tmp_path):
    coach = (BUILTIN_FOLDER / "vehicles" / "coach.ron").read_text(encoding="utf-8")
    source = write_mod({"vehicles/Güterwagen.ron": coach}) / "m"
    clean = tree(source)
    write_mod({".git/config": "", "Thumbs.db": ""})
    archive = pack_mod(source, tmp_path / "m.crails")
    assert archive.read_bytes() == pack_mod(source, source / "again.crails").read_bytes()
    assert tree(install_mod(archive, tmp_path / "home").folder) == clean
    assert "m:Güterwagen" in load_mods([tmp_path / "home"]).vehicles


@pytest.mark.parametrize(("top", "folder"), [("", "m"), ("m-main/", "m-main"), ("mods\\m\\", "m")])
def test_an_archive_may_hold_the_mod_at_any_depth(tmp_path, top, folder):
    archive = zipped(tmp_path, {f"{top}mod.ron": MANIFEST, "__MACOSX/._mod.ron": ""})
    assert install_mod(archive, tmp_path / "home").folder == tmp_path / "home" / folder
    assert set(tree(tmp_path / "home")) == {folder, f"{folder}/mod.ron"}


def test_a_mod_is_replaced_only_on_request_and_then_whole(write_mod, tmp_path):
    home, archive = write_mod({"old.txt": ""}), zipped(tmp_path, {"m-2/mod.ron": MANIFEST})
    with pytest.raises(InputError, match="already installed"):
        install_mod(archive, home)
    install_mod(archive, home, replace=True)
    assert set(tree(home)) == {"m-2", "m-2/mod.ron"}


def test_another_mod_in_a_folder_of_the_same_name_is_never_replaced(write_mod, tmp_path):
    home = write_mod({}, id="other")
    with pytest.raises(InputError, match="another mod, `other`"):
        install_mod(zipped(tmp_path, {"other/mod.ron": MANIFEST}), home, replace=True)


def link(name):
    member = zipfile.ZipInfo(name)
    member.external_attr = (stat.S_IFLNK | 0o777) << 16
    return member


@pytest.mark.parametrize(
    ("members", "reason"),
    [
        ({"m/../../out.txt": ""}, "leaves"),
        ({"m\\..\\..\\out.txt": ""}, "leaves"),
        ({"{tmp}/out.txt": ""}, "leaves"),
        ({"C:out.txt": ""}, "leaves"),
        ({link("m/assets"): ".."}, "link"),
        ({"m/nul.txt": ""}, "no valid name"),
        ({"m/a.txt": "", "m/A.txt": ""}, "twice"),
        ({"m/a": "", "m/a/b": ""}, "cannot install"),
        ({"m/big": "0" * 2000}, "larger than the limit"),
        ({"n/mod.ron": MANIFEST}, "several mods"),
        ({"m/mod.ron": "("}, r"mod\.ron:1:1"),
        ({"mod.ron": '(id: "../out", name: "")'}, "name of a folder"),
        ({"m/mod.ron": '(id: "builtin", name: "")'}, "reserved"),
    ],
)
def test_a_refused_archive_changes_nothing(write_mod, tmp_path, monkeypatch, members, reason):
    monkeypatch.setattr(installing, "UNPACKED_LIMIT", 1000)
    named = {k.format(tmp=tmp_path) if isinstance(k, str) else k: v for k, v in members.items()}
    home, archive = write_mod({"old.txt": ""}), zipped(tmp_path, {"m/mod.ron": MANIFEST} | named)
    before = tree(tmp_path)
    with pytest.raises(InputError, match=reason):
        install_mod(archive, home, replace=True)
    assert tree(tmp_path) == before


def test_damage_in_the_last_file_leaves_the_installed_mod_as_it_was(write_mod, tmp_path):
    home = write_mod({"old.txt": ""})
    archive = zipped(tmp_path, {"m/mod.ron": MANIFEST, "m/z.txt": "sound content"})
    archive.write_bytes(archive.read_bytes().replace(b"sound", b"wrong"))
    before = tree(home)
    with pytest.raises(InputError, match="damaged"):
        install_mod(archive, home, replace=True)
    assert tree(home) == before


def test_a_link_is_not_packed(write_mod, tmp_path):
    source = write_mod({}) / "m"
    (source / "elsewhere").symlink_to(tmp_path)
    with pytest.raises(InputError, match="elsewhere: a link"):
        pack_mod(source, tmp_path / "m.crails")


def test_check_names_a_wood_whose_stand_has_no_plants(write_mod):
    corners = "[(lat: 50, lon: 9), (lat: 50, lon: 9.01), (lat: 50.01, lon: 9)]"
    line = f"""(name: "Woods", nodes: [Buffer, Buffer], edges: [(from: 0, to: 1,
        start: Geo(point: (lat: 50.0, lon: 9.0, height: 100.0), heading_deg: 90.0),
        segments: [(len: 900.0, k0: 0.0, dk: 0.0)])],
        woods: [(polygon: {corners}, stand: "hain"), (polygon: {corners}, stand: "hian")])"""
    plant = '(name: "Oak", model: "m/oak.glb", tags: ["stand-hain"])'
    folder = write_mod({"lines/woods.ron": line, "objects/oak.ron": plant})
    notes = [note.message for note in check_mods([folder / "m"], others=[])]
    assert [note for note in notes if "stand-" in note] == [
        "woods[1].stand: no object is tagged `stand-hian`; did you mean `hain`? [UnknownStand]"
    ]
