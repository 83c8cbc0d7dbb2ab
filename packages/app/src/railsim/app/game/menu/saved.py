"""The list of saved games."""

from datetime import datetime
from functools import partial
from pathlib import Path

from railsim.app.game.menu.catalogue import date_text
from railsim.app.game.menu.listing import ListPage, Row
from railsim.app.game.menu.look import Detail
from railsim.app.game.menu.page import QuestionPage
from railsim.app.game.saves import Saved
from railsim.i18n import translate
from railsim.schema import InputError


def ask_to_delete(page: ListPage, file: Path, name: str) -> None:
    def delete() -> None:
        try:
            file.unlink(missing_ok=True)
        except OSError as error:
            raise InputError(f"{file}: {error.strerror}") from None
        page.refresh()

    question = translate("saves-delete-question"), name, translate("saves-delete")
    page.shell.open(QuestionPage(page.shell, *question, delete))


class LoadPage(ListPage):
    def title(self) -> str:
        return translate("verb-load")

    def make_rows(self) -> list[Row]:
        rows = [
            Row(
                saved.name,
                (f"{translate(f'saved-{saved.kind.value}')} · {_moment(saved.written)}",),
                confirm=partial(self.shell.load, saved.file, saved.name),
                erase=partial(
                    ask_to_delete, self, saved.file, f"{saved.name}, {_moment(saved.written)}"
                ),
                detail=partial(_detail, saved),
                has_warning=isinstance(saved.summary, InputError),
            )
            for saved in self.shell.saves.listed()
        ]
        nothing = Detail(translate("saves-none"), paragraphs=[str(self.shell.saves.folder)])
        return rows or [Row(nothing.title, detail=lambda: nothing, is_faint=True)]


def _moment(moment: datetime) -> str:
    return f"{date_text(moment)}, {moment:%H:%M}"


def _detail(saved: Saved) -> Detail:
    summary = saved.summary
    if isinstance(summary, InputError):
        raise summary
    facts = [
        (translate("step-line"), summary.line),
        (translate("fact-train"), summary.train),
        (translate("fact-clock"), _moment(summary.clock) if summary.clock else ""),
        (translate("journey-score"), str(summary.score) if summary.clock else ""),
        (translate("fact-written"), _moment(saved.written)),
    ]
    kind = translate(f"saved-{saved.kind.value}")
    return Detail(saved.name, kind, [str(saved.file)], [fact for fact in facts if fact[1]])
