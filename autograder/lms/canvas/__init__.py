"""Canvas: its zip of submissions, and its gradebook CSV as a roster and as a sheet to fill."""

from autograder.lms.canvas import gradebook
from autograder.lms.canvas.download import read_download
from autograder.lms.protocol import Download, Layout, Lms
from autograder.lms.roster import Roster
from autograder.lms.sheets import FilledSheet, SheetRequest
from autograder.lms.tables import Table


class Canvas(Lms):
    def read_download(self, download: Download) -> Layout | None:
        return read_download(download)

    def is_header(self, row: list[str]) -> bool:
        return gradebook.is_header(row)

    def read_roster(self, table: Table) -> Roster | None:
        if not gradebook.is_header(table.header):
            return None
        return Roster(entry for entry, _ in gradebook.students(table))

    def fill_sheet(self, request: SheetRequest) -> FilledSheet:
        return gradebook.fill(request)


LMS = Canvas()
