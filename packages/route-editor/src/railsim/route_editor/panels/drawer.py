"""The content drawer, which comes up over the bottom of the map."""

from dataclasses import replace
from typing import TYPE_CHECKING, Final

import moderngl
from imgui_bundle import imgui

from railsim.editor_ui import View, fields, theme, widgets
from railsim.i18n import translate
from railsim.route_editor.catalogue import SHELVES, Filters, Offer, arm, offers
from railsim.route_editor.sketch import ink_of
from railsim.schema import InputError
from railsim.world_render import AntiAliasing, Frame, Level, Quality, Renderer
from railsim.world_render.worksite.portraits import Portraits

if TYPE_CHECKING:
    from railsim.route_editor.editor import RouteEditor

_PICTURE, _CAPTION, _GAP = 116, 38, 8
_PIXELS: Final = (2 * _PICTURE, 2 * _PICTURE)
_QUALITY: Final = replace(
    Quality.lowest(), texture_quality=Level.High, anti_aliasing=AntiAliasing.Fxaa
)


class Previews:
    """Each is rendered once, when it is first in view, and at most one a frame."""

    def __init__(self, editor: "RouteEditor") -> None:
        self._editor, self._device = editor, editor.shell.display.device
        self._renderer = Renderer(self._device, _QUALITY)
        self._portraits = Portraits(editor.session.worksite.library, _QUALITY)
        self._textures: dict[tuple[str, str], moderngl.Texture | None] = {}
        self._rendered_at = -1.0

    def _frame(self, offer: Offer) -> Frame | None:
        if offer.shelf == "objects":
            return self._portraits.of_object(offer.key)
        if offer.shelf == "signal_models":
            return self._portraits.of_signal_model(
                offer.key, [lamp.lamp for lamp in offer.spec.lamps][:1]
            )
        if offer.shelf == "signal_types" and offer.spec.model and offer.spec.rules:
            return self._portraits.of_signal_model(offer.spec.model, offer.spec.rules[-1].lamps)
        return None

    def of(self, offer: Offer) -> moderngl.Texture | None:
        shell, key = self._editor.shell, (offer.shelf, offer.key)
        may_render = shell.is_painting and (
            shell.time != self._rendered_at or not self._editor.is_live
        )
        if key not in self._textures and may_render:
            self._rendered_at, self._textures[key] = shell.time, None
            try:
                frame = self._frame(offer)
            except InputError as error:
                shell.notify(f"{offer.key}: {error}", is_warning=True)
                return None
            if frame:
                texture = self._textures[key] = self._device.context.texture(_PIXELS, 3)
                self._renderer.draw(frame, self._device.context.framebuffer([texture]), _PIXELS)
        return self._textures.get(key)


class Drawer:
    def __init__(self, editor: "RouteEditor") -> None:
        self._editor = editor
        self.is_open = False
        self._shelf, self._filters = "objects", Filters()
        self._previews: Previews | None = None
        self._offers: dict[str, list[Offer]] = {}
        self._mods: object = None

    def toggle(self) -> None:
        self.is_open = not self.is_open

    def draw(self, view: View) -> None:
        editor = self._editor
        if not self.is_open:
            return
        if self._mods is not editor.mods:
            self._mods, self._previews = editor.mods, Previews(editor)
            self._offers = {shelf: offers(editor.mods, shelf) for shelf in SHELVES}
        height = min(view.size[1] - 56, 2 * (_PICTURE + _CAPTION + _GAP) + 96)
        imgui.set_cursor_screen_pos(
            (view.corner[0] + 8, view.corner[1] + view.size[1] - height - 8)
        )
        imgui.push_style_var(imgui.StyleVar_.window_padding, (theme.PADDING, 10))
        with widgets.coloured(child_bg=theme.PANEL):
            imgui.begin_child(
                "drawer", (view.size[0] - 16, max(height, 60)), imgui.ChildFlags_.borders
            )
        shown = self._draw_filters()
        imgui.begin_child("offers")
        self._draw_offers(shown)
        imgui.end_child()
        imgui.end_child()
        imgui.pop_style_var()

    def _draw_filters(self) -> list[Offer]:
        labels = {shelf: translate(f"route-shelf-{shelf}") for shelf in SHELVES}
        if (shelf := widgets.chips("shelf", self._shelf, labels, SHELVES)) != self._shelf:
            self._shelf, self._filters = shelf, Filters(self._filters.text)
        widgets.align_right(imgui.get_frame_height())
        self.is_open = not widgets.icon_button("drawer.close", "xmark", translate("dialog-close"))
        among, filters = self._offers[shelf], self._filters
        filters.text = fields.search_field("drawer.search", filters.text, width=200)
        for key, values in (
            ("mod", {offer.mod for offer in among}),
            ("tag", {tag for offer in among for tag in offer.tags}),
            ("system", {offer.system for offer in among} - {""}),
        ):
            if values:
                widgets.flow(150)
                options = {"": translate(f"route-any-{key}")} | {
                    each: each for each in sorted(values)
                }
                setattr(
                    filters,
                    key,
                    fields.combo(f"drawer.{key}", getattr(filters, key), options, width=150),
                )
        shown = filters.narrow(among)
        imgui.same_line(0, 12)
        count = (
            translate("route-n-of-m", shown=len(shown), count=len(among))
            if filters != Filters()
            else str(len(among))
        )
        widgets.text(count, theme.FAINT, wrap=False)
        return shown

    def _draw_offers(self, shown: list[Offer]) -> None:
        if not shown:
            widgets.empty_state("magnifying-glass", translate("route-no-match"))
            imgui.set_cursor_pos_x(max(widgets.room() - 180, 0) / 2)
            if self._filters != Filters() and widgets.button(
                "drawer.reset", translate("route-reset-filters"), width=180
            ):
                self._filters = Filters()
        columns = max(round((widgets.room() + _GAP) / (_PICTURE + _GAP)), 1)
        side = max((widgets.room() + _GAP) // columns - _GAP, 16)
        for index, offer in enumerate(shown):
            if index % columns:
                imgui.same_line(0, _GAP)
            if imgui.invisible_button(offer.key, (side, side + _CAPTION)):
                arm(self._editor.bench, offer)
                self.is_open = False
            widgets.mark(f"offer.{offer.key}")
            widgets.tooltip("\n".join(filter(None, (offer.key, ", ".join(offer.tags)))), offer.name)
            if imgui.is_item_visible():
                self._draw_card(offer)

    def _draw_card(self, offer: Offer) -> None:
        assert self._previews
        (left, top, right, bottom), drawing = widgets.last_place(), imgui.get_window_draw_list()
        is_hovered, picture = imgui.is_item_hovered(), ((left, top), (right, bottom - _CAPTION))
        drawing.add_rect_filled(
            (left, top), (right, bottom), theme.HOVERED if is_hovered else theme.RAISED, 6
        )
        corners = imgui.ImDrawFlags_.round_top
        if offer.shelf == "track_types":
            drawing.add_rect_filled(*picture, ink_of(offer.spec.color), 6, corners)
        if texture := self._previews.of(offer):
            drawing.add_image_rounded(
                self._editor.shell.gui.texture(texture),
                *picture,
                (0, 1),
                (1, 0),
                0xFFFFFFFF,
                6,
                corners,
            )
        else:
            middle = (left + right) / 2, (top + bottom - _CAPTION) / 2
            widgets.write(
                middle,
                theme.icon(SHELVES[offer.shelf]),
                theme.faded(theme.TEXT, 0.4),
                size=40,
                anchor=0.5,
            )
        widgets.write(
            (left + 6, bottom - 27), offer.name, size=theme.SMALL_SIZE, widest=right - left - 10
        )
        widgets.write(
            (left + 6, bottom - 11), offer.mod, theme.FAINT, size=12, widest=right - left - 10
        )
        if is_hovered:
            drawing.add_rect((left, top), (right, bottom), theme.ACCENT, 6, thickness=2.0)
