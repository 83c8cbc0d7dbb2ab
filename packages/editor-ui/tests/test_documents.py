"""Undo, saving and recovery, without a window."""

import errno
import math
import os
import random
import shutil
from enum import Enum
from pathlib import Path

import pytest

from railsim.content import (
    BUILTIN_FOLDER,
    Composition,
    FileError,
    LineSpec,
    Manifest,
    SceneryObject,
    SignalModel,
    load_spec,
)
from railsim.content.ron import reader, shapes
from railsim.editor_ui import ChangedOnDiskError, Document, parse_number, replaced, spell_number
from railsim.editor_ui.recovery import INTERVAL, Autosave
from railsim.editor_ui.values import blank
from railsim.schema import Spec
from railsim.sim_core import VehicleSpec
from railsim.sim_core.blocks import BlockPreset
from railsim.sim_core.operations import Day, Scenario, Timetable
from railsim.sim_core.signalling import SignalType
from railsim.track_model import TrackType

EXAMPLE = Path(__file__).resolve().parents[3] / "mods" / "example"
TYPES = {
    "vehicles": VehicleSpec,
    "signals": SignalType,
    "signal_models": SignalModel,
    "lines": LineSpec,
    "objects": SceneryObject,
    "track_types": TrackType,
    "days": Day,
    "scenarios": Scenario,
    "timetable": Timetable,
    "compositions": Composition,
    "blocks": BlockPreset,
}
TEXTS = ("", "x", 'say "Halt" \\ // now', "Größe ✓\n", "[(/*")
MAST = '// Keep me.\n(name: "Mast", model: "m.glb", height: 1.0, colour: Red)\n'


def files_of(mod):
    known = (file for file in sorted(mod.glob("*/*.ron")) if file.parent.name in TYPES)
    return [(mod / "mod.ron", Manifest), *((file, TYPES[file.parent.name]) for file in known)]


def mutated(value, shape, chance):
    """Another legal value, mostly one that differs somewhere deep inside."""
    match shape:
        case shapes.Scalar(kind, about):
            if kind in (bool, str):
                return (not value) if kind is bool else chance.choice(TEXTS)
            number = kind(chance.uniform(0.5, 2) * (value if math.isfinite(value) else 1) + 1)
            low = max(one for one in (about.at_least, about.above, -math.inf) if one is not None)
            return (
                number
                if low < number <= (about.at_most or math.inf) and about.at_most != 0
                else value
            )
        case shapes.Option(inner):
            return (
                blank(inner)
                if value is None
                else None
                if chance.random() < 0.1
                else mutated(value, inner, chance)
            )
        case shapes.TupleOf(items):
            index = chance.randrange(len(items))
            return replaced(value, (index,), mutated(value[index], items[index], chance))
        case shapes.ListOf(item):
            return tuple(mutated_list(list(value), item, chance))
        case shapes.MapOf(item):
            key = chance.choice([*value, "new"])
            if key in value and chance.random() < 0.3:
                return {other: value[other] for other in value if other != key}
            return value | {key: mutated(value[key], item, chance) if key in value else blank(item)}
        case shapes.Choice(variants) if isinstance(value, Enum) or chance.random() < 0.2:
            return blank(shapes.Choice((chance.choice(variants),)))
    fields = shapes.fields_of(type(value))
    if not fields:
        return value
    weights = [
        6 if isinstance(part := getattr(value, one.attribute), Spec | tuple | dict) and part else 1
        for one in fields
    ]
    (field,) = chance.choices(fields, weights)
    return replaced(
        value, (field.attribute,), mutated(getattr(value, field.attribute), field.shape, chance)
    )


def mutated_list(items, shape, chance):
    index, kind = chance.randrange(len(items) or 1), chance.choice("eeeadm") if items else "a"
    if kind == "e":
        items[index] = mutated(items[index], shape, chance)
    elif kind == "a":
        items.insert(chance.randint(0, len(items)), chance.choice([blank(shape), *items]))
    else:
        taken = items.pop(index)
        items[(place := chance.randint(0, len(items))) : place] = [taken] * (kind == "m")
    return items


def littered(text, chance):
    """The same file with comments and line breaks between its tokens."""
    ends = []
    for token in reader.tokens(text):
        if token.kind == "end":
            break
        ends.append(token.end)
    for end in sorted(chance.sample(ends, len(ends) // 6), reverse=True):
        text = text[:end] + chance.choice((' // ), "\n', " /* ], /* \n */ */ ", "\n")) + text[end:]
    return text.replace("\n", chance.choice(("\n", "\r\n")))


def check_random_edits(original, spec_type, seed, folder, edits):
    chance, file = random.Random(f"{seed} {original.name}"), folder / "edited.ron"
    shutil.copyfile(original, file)
    if seed % 2:
        file.write_bytes(littered(original.read_text(encoding="utf-8"), chance).encode())
    before, document = file.read_bytes(), Document.open(file, spec_type)
    for number in range(1, edits + 1):
        try:
            document.edit("edit", mutated(document.value, shapes.shape_of(spec_type), chance))
        except ValueError:
            continue
        if chance.random() < 0.15:
            document.undo()
        if number % 10 == 0:
            document.save()
            assert load_spec(file, spec_type) == document.value, (original, seed)
    last, was_changed = document.value, document.to_bytes() != before
    while document.undo_label:
        document.undo()
    document.save()
    assert file.read_bytes() == before, (original, seed)
    while document.value is not last:
        document.redo()
    return was_changed


@pytest.mark.parametrize(
    "seeds", [range(2), pytest.param(range(2, 40), marks=pytest.mark.soak)], ids=["short", "long"]
)
@pytest.mark.parametrize("mod", ["builtin", "example", "connected-rails"])
def test_any_edits_reopen_equal_and_undone_give_the_original_bytes(mod, seeds, request, tmp_path):
    folder = {"builtin": BUILTIN_FOLDER, "example": EXAMPLE}.get(mod)
    folder = folder or request.getfixturevalue("reference_data") / mod / "mods" / "example"
    changed = [
        check_random_edits(file, spec_type, seed, tmp_path, 20)
        for file, spec_type in files_of(folder)
        for seed in seeds
    ]
    assert sum(changed) > 0.9 * len(changed) > 30


@pytest.fixture
def document(tmp_path):
    (tmp_path / "mast.ron").write_text(MAST, encoding="utf-8")
    return Document.open(tmp_path / "mast.ron", SceneryObject)


def test_a_gesture_is_one_step_and_the_next_gesture_another(document):
    for heights in ((2.0, 3.0), (4.0, 5.0)):
        with document.gesture():
            for height in heights:
                document.set("raise", ("height",), height)
    document.undo()
    assert (document.value.height, document.redo_label) == (3.0, "raise")
    document.undo()
    assert (document.value.height, document.undo_label, document.is_modified) == (1.0, None, False)


def test_a_gesture_that_ends_where_it_began_or_is_cancelled_leaves_no_step(document):
    with document.gesture():
        for height in (2.0, 1.0):
            document.set("raise", ("height",), height)
    with document.gesture():
        document.set("raise", ("height",), 7.0)
        document.cancel_gesture()
    assert (document.undo_label, document.redo_label, document.is_modified) == (None, None, False)


def test_saving_over_what_another_program_wrote_needs_consent(document):
    document.path.touch()
    os.utime(document.path, (1, 1))
    assert not document.has_changed_on_disk()
    document.set("raise", ("height",), 2.0)
    document.path.write_text(theirs := MAST.replace("Mast", "Their mast"), encoding="utf-8")
    with pytest.raises(ChangedOnDiskError):
        document.save()
    assert document.path.read_text(encoding="utf-8") == theirs
    document.save(overwrite=True)
    assert document.path.read_text(encoding="utf-8") == MAST.replace("1.0", "2.0")


def test_reloading_can_be_undone(document):
    document.set("raise", ("height",), 2.0)
    document.path.write_text(MAST.replace("Mast", "Their mast"), encoding="utf-8")
    document.reload("reload")
    assert (document.value.name, document.is_modified) == ("Their mast", False)
    document.undo()
    assert (document.value.name, document.value.height, document.is_modified) == ("Mast", 2.0, True)


def test_a_full_disk_leaves_the_file_whole_and_the_work_unsaved(document, monkeypatch):
    def full(_):
        raise OSError(errno.ENOSPC, "No space left on device")

    document.set("raise", ("height",), 2.0)
    monkeypatch.setattr(os, "fsync", full)
    with pytest.raises(FileError, match=r"mast\.ron: cannot write the file: No space left"):
        document.save()
    assert document.is_modified
    assert [file.read_text(encoding="utf-8") for file in document.path.parent.iterdir()] == [MAST]


def test_a_copy_is_offered_only_once_its_editor_is_gone(document, tmp_path):
    running, starting = Autosave(tmp_path / "copies"), Autosave(tmp_path / "copies")
    document.set("raise", ("height",), 2.0)
    running.advance(document, INTERVAL - 1)
    assert not (tmp_path / "copies").exists()
    running.write_now(document)
    assert starting.rescues() == []
    running.close(keep=True)
    (rescue,) = starting.rescues()
    recovered = rescue.document(SceneryObject)
    assert (recovered.path, recovered.is_modified) == (document.path, True)
    assert recovered.to_bytes().decode() == MAST.replace("1.0", "2.0")


def test_the_copy_is_written_after_the_interval_and_goes_with_a_save(document, tmp_path):
    autosave = Autosave(tmp_path / "copies")
    document.set("raise", ("height",), 2.0)
    autosave.advance(document, INTERVAL)
    autosave.close(keep=True)
    assert len(list(tmp_path.glob("copies/*.ron"))) == 1
    document.save()
    autosave.advance(document, 0.1)
    assert list(tmp_path.glob("copies/*.ron")) == []


@pytest.mark.parametrize(
    ("typed", "meant"),
    [
        *[("16,4", 16.4), ("16.4", 16.4), (" 16,4 m", 16.4), ("−,5", -0.5), ("3e6", 3e6)],
        *[("1.234,5", 1234.5), ("1,234.5", 1234.5), ("1.840.000", 1840000), ("79 000", 79000)],
        *[("inf", math.inf), ("", None), ("nan", None), ("1,2,3", None), ("16 km", None)],
    ],
)
def test_numbers_are_read_as_people_type_them(typed, meant):
    assert parse_number(typed, "m") == meant


def test_numbers_are_spelt_so_that_they_can_be_typed_again(speak):
    speak("de")
    assert [spell_number(one) for one in (16.4, 1840000.0, -0.0)] == ["16,4", "1840000", "0"]
