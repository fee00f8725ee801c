"""Moodle: its zip of submissions, and its grading worksheet as a roster and as a sheet to fill."""

from collections.abc import Sequence

from autograder.lms.moodle import feedback_files, worksheet
from autograder.lms.moodle.download import read_download
from autograder.lms.moodle.filling import fill
from autograder.lms.parcels import Parcels, Recipient
from autograder.lms.protocol import Download, Layout, Lms
from autograder.lms.roster import Roster
from autograder.lms.sheets import FilledSheet, SheetRequest
from autograder.lms.tables import Table


class Moodle(Lms):
    sheet_has_comments = True

    def read_download(self, download: Download) -> Layout | None:
        return read_download(download)

    def is_header(self, row: list[str]) -> bool:
        return worksheet.is_header(row)

    def read_roster(self, table: Table) -> Roster | None:
        found = worksheet.recognise(table)
        if found is None:
            return None
        return Roster(
            (feedback_files.as_participant(entry) for entry, _ in found.students()),
            has_sure_groups=found.is_english,
        )

    def fill_sheet(self, request: SheetRequest) -> FilledSheet:
        return fill(request)

    def address_feedback(self, recipients: Sequence[Recipient], by_group: bool) -> Parcels:
        return feedback_files.address(recipients, by_group)


LMS = Moodle()
