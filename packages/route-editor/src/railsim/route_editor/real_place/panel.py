"""The imagery's section of the properties panel."""

from typing import TYPE_CHECKING

from railsim.editor_ui import fields, spell_number, widgets
from railsim.i18n import translate
from railsim.imagery import Fixed, Resolution, resolution
from railsim.route_editor.real_place.extension import RealPlace
from railsim.route_editor.real_place.wording import note_of
from railsim.schema import About

if TYPE_CHECKING:
    from railsim.route_editor.editor import RouteEditor

_SHIFT = About("", "m", at_least=-1000, at_most=1000)


def draw_imagery(editor: "RouteEditor") -> None:
    place = editor.extension(RealPlace)
    config, provider = place.config, place.config.provider
    names = {one.id: one.name for one in config.providers}
    label, zoom = translate("real-zoom"), place.zoom
    place.set(
        enabled=fields.checkbox("imagery.enabled", config.enabled, translate("real-shown")),
        active=fields.combo("imagery.provider", provider.id, names, translate("real-provider")),
    )
    if provider.note:
        widgets.hint(note_of(provider))
    opacity = translate("real-opacity")
    place.set(opacity=fields.slider("imagery.opacity", config.opacity, 0, 1, opacity))
    chosen = fields.slider(
        "imagery.zoom", zoom, provider.min_zoom, provider.max_zoom, label, decimals=0
    )
    if chosen != zoom:
        place.set(zoom=Fixed(round(chosen)))
    sample = spell_number(resolution(zoom, place.latitude_deg, provider.tile_size), 2)
    message = "real-automatic" if isinstance(config.zoom, Resolution) else "real-fixed"
    fields.readout("imagery.sample", translate("real-sample"), translate(message, metres=sample))
    east = fields.number("imagery.east", config.offset[0], translate("real-offset-east"), _SHIFT)
    north = fields.number("imagery.north", config.offset[1], translate("real-offset-north"), _SHIFT)
    place.set(offset=(east, north))
    if widgets.button("imagery.photo", translate("real-add-photo"), "image"):
        place.choose_orthophoto()
    widgets.flow(150)
    if widgets.button("imagery.save", translate("real-save"), "floppy-disk"):
        place.save()
    widgets.hint(str(place.configs.imagery.path))


def draw_cache(editor: "RouteEditor") -> None:
    place = editor.extension(RealPlace)
    counts, budget = place.store.statistics, place.config.cache.max_bytes
    is_offline = place.store.offline
    if fields.checkbox("imagery.offline", is_offline, translate("real-offline")) != is_offline:
        editor.attempt(place.toggle_offline)
    used = f"{spell_number(counts.disk_bytes / 2**20, 1)} MB"
    for key, value in {
        "hits": str(counts.hits),
        "loads": str(counts.loads),
        "failed": str(counts.failed),
        "evictions": str(counts.evictions),
        "usage": f"{used} / {spell_number(budget / 2**20, 0)} MB" if budget else used,
    }.items():
        fields.readout(f"cache.{key}", translate(f"real-cache-{key}"), value)
    if counts.problem:
        widgets.notice(counts.problem)
    if widgets.button("cache.retry", translate("real-retry"), "rotate-right"):
        place.store.retry()
    widgets.flow(150)
    if widgets.button("cache.clear", translate("real-clear"), "trash"):
        place.clear_cache()


def draw_sources(editor: "RouteEditor") -> None:
    place = editor.extension(RealPlace)
    if widgets.button("imagery.detect", translate("real-detect"), "wand-magic-sparkles", width=-1):
        place.detect()
    if widgets.button("imagery.fields", translate("real-fields"), "wheat-awn", width=-1):
        place.import_fields()
