from enum import Enum

from msgspec.structs import replace

from railsim.content import LineSpec
from railsim.content.ron import shapes
from railsim.content.scenery import BuildingDesign
from railsim.editor_ui.wording import field_about
from railsim.i18n import message_ids
from railsim.imagery import ImageryConfig
from railsim.route_editor import naming
from railsim.route_editor.panels import dialogs, module, operations, selection, track_form
from railsim.route_editor.real_place.wording import name_of, note_of
from railsim.route_editor.registry import CATEGORIES
from railsim.schema import Variant
from railsim.sim_core.operations import Scenario, Service
from railsim.track_model import PAYLOAD_TYPES, DeviceKind, EdgeSpec
from railsim.vision import MODELS

TOOLS = [kind for category in CATEGORIES for kind in category.tools]
PAYLOADS = [payload for kind, payload in PAYLOAD_TYPES.items() if kind != DeviceKind.Signal]
LISTED = [items for items in naming.ICONS if items not in ("edges", "envelope")]
# The types that forms show, each with its shown fields where those are not all.
FORMS = {
    LineSpec: (*module.FIELDS, *LISTED),
    EdgeSpec: track_form.PROFILES,
    Service: operations.TRAIN,
    Scenario: operations.SCENARIO,
    **dict.fromkeys([dialogs.NewModule, dialogs.OsmImport, BuildingDesign, *PAYLOADS]),
    **dict.fromkeys(type(tool.options) for tool in TOOLS if tool.options),
}


def parts_of(shape):
    """The spec types and the members of enums that a shape holds directly."""
    match shape:
        case shapes.Record(spec_type):
            yield spec_type
        case shapes.Choice(variants):
            yield from (variant for _, variant in variants)
        case shapes.Option(inner) | shapes.ListOf(inner) | shapes.MapOf(inner):
            yield from parts_of(inner)
        case shapes.TupleOf(items):
            yield from (part for item in items for part in parts_of(item))


def test_every_field_and_choice_of_the_forms_has_its_german_label_and_help(speak):
    speak("de")
    known, lacking, waiting, seen = message_ids("de"), [], list(FORMS), set()
    while waiting:
        if (owner := waiting.pop()) in seen:
            continue
        seen.add(owner)
        if isinstance(owner, Enum) or issubclass(owner, Variant):
            name = shapes.variant_name(owner)
            if not {f"choice-{type(owner).__name__}-{name}", f"choice-{name}"} & known:
                lacking.append(f"choice-{type(owner).__name__}-{name}")
        for field in () if isinstance(owner, Enum) else shapes.fields_of(owner):
            name = field.attribute
            if name not in (FORMS.get(owner) or [name]):
                continue
            is_hidden = {name, f"{owner.__name__}.{name}"} & {*selection.HIDDEN}
            waiting += () if is_hidden else parts_of(field.shape)
            if is_hidden or (owner is LineSpec and name in LISTED):
                continue
            key = f"field-{owner.__name__}-{name}"
            has_label = {key, f"field-{name}"} & known
            is_english = (
                field.about.help and field_about(owner.__name__, name, field.about) == field.about
            )
            if not has_label or is_english:
                lacking.append(key)
    assert lacking == []


def test_shipped_providers_and_models_speak_german_until_a_user_rewrites_them(speak):
    speak("de")
    noted = [one for one in (*ImageryConfig().providers, *MODELS) if one.note]
    assert [one.id for one in noted if note_of(one) == one.note] == []
    assert [one.name for one in MODELS if name_of(one) == one.name] == ["YOLOv8 OBB (DOTA v1)"]
    assert note_of(replace(noted[0], note="Paid until May")) == "Paid until May"
