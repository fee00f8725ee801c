"""Canvas: its zips of submissions and of feedback, its gradebook CSV, and its API."""

from collections.abc import Sequence

from autograder.lms.canvas import gradebook, reupload
from autograder.lms.canvas.download import read_download
from autograder.lms.canvas.fetched import read_fetched
from autograder.lms.parcels import Parcels, Recipient
from autograder.lms.protocol import Download, Layout, Lms
from autograder.lms.roster import Roster
from autograder.lms.sheets import FilledSheet, SheetRequest
from autograder.lms.tables import Table


class Canvas(Lms):
    def read_download(self, download: Download) -> Layout | None:
        return read_fetched(download) or read_download(download)

    def is_header(self, row: list[str]) -> bool:
        return gradebook.is_header(row)

    def read_roster(self, table: Table) -> Roster | None:
        if not gradebook.is_header(table.header):
            return None
        return Roster(entry for entry, _ in gradebook.students(table))

    def fill_sheet(self, request: SheetRequest) -> FilledSheet:
        return gradebook.fill(request)

    def address_feedback(self, recipients: Sequence[Recipient], by_group: bool) -> Parcels:
        return reupload.address(recipients)


LMS = Canvas()
