"""No LMS: a folder or zip with a file or folder for each student, and a class list."""

from autograder.lms.plain.download import read_download
from autograder.lms.protocol import Download, Layout, Lms
from autograder.lms.roster import Roster, has_id_column, listed_students
from autograder.lms.tables import Table


class Plain(Lms):
    def read_download(self, download: Download) -> Layout:
        return read_download(download)

    def is_header(self, row: list[str]) -> bool:
        return has_id_column(row)

    def read_roster(self, table: Table) -> Roster | None:
        if not has_id_column(table.header):
            return None
        return Roster(entry for entry, _ in listed_students(table))


LMS = Plain()
