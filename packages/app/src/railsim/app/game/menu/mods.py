"""The mod manager."""

from functools import partial
from pathlib import Path
from typing import TYPE_CHECKING

from platformdirs import user_downloads_path

from railsim.app.game.bindings import Action
from railsim.app.game.menu.listing import ListPage, Row, heading
from railsim.app.game.menu.look import Detail
from railsim.app.game.menu.page import Press, QuestionPage
from railsim.content import BUILTIN_FOLDER
from railsim.i18n import translate
from railsim.mod_runtime import AlreadyInstalledError, Mod, install_mod, set_enabled
from railsim.mod_runtime.discovery import MANIFEST, user_folder
from railsim.world_render.window.events import Event

if TYPE_CHECKING:
    from railsim.app.game.shell import Shell

_SHOWN_PROBLEMS = 6


class ModsPage(ListPage):
    def __init__(self, shell: "Shell") -> None:
        super().__init__(shell)
        shell.forget_mods()
        self._home = Path(shell.mod_folders[0]) if shell.mod_folders else user_folder()

    def title(self) -> str:
        return translate("verb-mods")

    def hints(self) -> dict[Press, str]:
        hints = super().hints()
        if self.row.confirm and self.row.values:
            hints[Press.Confirm] = translate("hint-toggle")
        return hints

    def handle(self, event: Event) -> bool:
        if self.shell.hands.meaning(event) == Action.Mods:
            self.shell.back()
            return True
        return super().handle(event)

    def make_rows(self) -> list[Row]:
        mods = self.shell.mods
        found = sorted((m for m in mods.found if m.folder != BUILTIN_FOLDER), key=lambda m: m.id)
        rows = [heading(translate("mods-installed"))] * bool(found)
        for mod in found:
            is_on, prefix = mod.manifest.enabled, str(mod.folder)
            rows.append(
                Row(
                    mod.manifest.name,
                    (mod.manifest.version, translate("switched-on" if is_on else "switched-off")),
                    confirm=partial(self._toggle, mod),
                    detail=partial(self._detail, mod),
                    is_faint=not is_on,
                    has_warning=any(Path(n.file).is_relative_to(prefix) for n in mods.diagnostics),
                )
            )
        folders = {mod.folder for mod in mods.found}
        for note in mods.diagnostics:
            if (file := Path(note.file)).name == MANIFEST and file.parent not in folders:
                broken = partial(Detail, file.parent.name, warnings=[str(note)])
                rows.append(Row(file.parent.name, detail=broken, is_faint=True, has_warning=True))
        places = {"downloads": str(user_downloads_path()), "folder": str(self._home)}
        help_text = [translate("mods-install-help", **places)]
        rows.append(heading(translate("mods-install")))
        for archive in self._archives():
            about = partial(Detail, archive.name, str(archive.parent), help_text)
            rows.append(Row(archive.name, confirm=partial(self.install, archive), detail=about))
        about = partial(Detail, translate("mods-install"), paragraphs=help_text)
        return [*rows, Row(translate("mods-drop"), detail=about, is_faint=True)]

    def install(self, archive: Path, *, replace: bool = False) -> None:
        try:
            mod = install_mod(archive, self._home, replace=replace)
        except AlreadyInstalledError:
            question = translate("mods-replace-question"), archive.name, translate("mods-replace")
            again = partial(self.install, archive, replace=True)
            self.shell.open(QuestionPage(self.shell, *question, again))
            return
        self._changed(translate("told-installed", name=mod.manifest.name))

    def _archives(self) -> list[Path]:
        folders = dict.fromkeys((user_downloads_path(), self._home))
        return [file for folder in folders for file in sorted(folder.glob("*.crails"))]

    def _toggle(self, mod: Mod) -> None:
        set_enabled(mod, not mod.manifest.enabled)
        self._changed(translate("told-next-run") if self.shell.game else "")

    def _changed(self, news: str) -> None:
        self.shell.forget_mods()
        self.shell.tell(news)
        self.refresh()

    def _detail(self, mod: Mod) -> Detail:
        manifest, mods = mod.manifest, self.shell.mods
        facts = [
            (translate("fact-author"), manifest.author),
            (translate("fact-depends"), ", ".join(manifest.depends)),
        ]
        for label, shelf in (
            (translate("fact-lines"), mods.lines),
            (translate("fact-vehicles"), mods.vehicles),
            (translate("fact-scenarios"), mods.scenarios),
            (translate("fact-objects"), mods.objects),
        ):
            count = sum(key.startswith(f"{mod.id}:") for key in shelf.files)
            facts.append((label, str(count or "")))
        problems = [str(note).replace(str(mod.folder), mod.id) for note in mods.problems(mod)]
        if (more := len(problems) - _SHOWN_PROBLEMS) > 0:
            problems[_SHOWN_PROBLEMS:] = [translate("mods-more-problems", count=more)]
        facts = [fact for fact in facts if fact[1]]
        return Detail(manifest.name, str(mod.folder), [manifest.description], facts, problems)
