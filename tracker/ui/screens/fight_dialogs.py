"""The GM's dialogs. Each is imported when first opened, to keep start-up short."""

from tracker.core.text import Line
from tracker.fight import Preview
from tracker.ui.screens.fight_view import FightView


class FightDialogs(FightView):
    def show_preview(self, preview: Preview) -> None:
        from tracker.ui.dialogs.correction import CorrectionPreview

        self.stack.push(CorrectionPreview(self, preview))

    def paste(self, text: str) -> None:
        from tracker.ui.dialogs.importing import preview_import

        preview_import(self, "paste", text)

    def reference(self) -> list[Line]:
        from tracker.ui.dialogs.help import fight_reference

        return fight_reference(self.fight)

    def open_sheet(self) -> None:
        from tracker.ui.dialogs.gear import WholeSheet

        self.stack.push(WholeSheet(self))

    def do_add(self) -> None:
        from tracker.ui.dialogs.adding import AddPicker

        self.stack.push(AddPicker(self))

    def do_edit(self) -> None:
        from tracker.ui.dialogs.palette import edit_form

        self.stack.push(edit_form(self))

    def do_gear(self) -> None:
        from tracker.ui.dialogs.gear import GearEditor

        self.stack.push(GearEditor(self))

    def do_condition(self) -> None:
        from tracker.ui.dialogs.effects import EffectPicker

        self.stack.push(EffectPicker(self))

    def do_rolling(self) -> None:
        from tracker.ui.dialogs.palette import rolling_form

        self.stack.push(rolling_form(self))

    def do_keep(self) -> None:
        from tracker.ui.dialogs.palette import keep_form

        self.stack.push(keep_form(self))

    def do_delay(self) -> None:
        from tracker.ui.dialogs.palette import delay_form

        self.stack.push(delay_form(self))

    def do_log(self) -> None:
        from tracker.ui.dialogs.log import LogBrowser

        self.stack.push(LogBrowser(self))

    def do_palette(self) -> None:
        from tracker.ui.dialogs.palette import Palette

        self.stack.push(Palette(self))

    def do_odds(self) -> None:
        from tracker.ui.dialogs.odds import odds_chart

        self.stack.push(odds_chart(self))

    def do_simulate(self) -> None:
        from tracker.ui.dialogs.simulation import simulation_form

        self.stack.push(simulation_form(self))

    def do_summary(self) -> None:
        from tracker.ui.dialogs.export import summary

        self.stack.push(summary(self))

    def do_next_fight(self) -> None:
        from tracker.ui.dialogs.carrying import NextFight

        self.stack.push(NextFight(self))

    def do_copy(self) -> None:
        from tracker.ui.dialogs.files import copy_form

        self.stack.push(copy_form(self))

    def do_import_file(self) -> None:
        from tracker.ui.dialogs.files import import_form

        self.stack.push(import_form(self))

    def do_export(self) -> None:
        from tracker.ui.dialogs.export import export_form

        self.stack.push(export_form(self))

    def do_post_news(self) -> None:
        from tracker.ui.dialogs.post import PostPreview

        self.stack.push(PostPreview(self))

    def do_table_seats(self) -> None:
        from tracker.ui.dialogs.table import TableDialog

        self.stack.push(TableDialog(self)).begin()

    def do_share(self) -> None:
        from tracker.ui.dialogs.files import share_form

        self.stack.push(share_form(self))

    def do_allow(self) -> None:
        from tracker.ui.dialogs.files import allow_form

        self.stack.push(allow_form(self))

    def do_tables(self) -> None:
        from tracker.ui.dialogs.files import tables_form

        self.stack.push(tables_form(self))
