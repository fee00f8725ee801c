"""Grades notebooks through Otter's API, in Otter's venv. Beside each, lists the tests it passed."""

import sys
from pathlib import Path

from otter.api import grade_submission

for path in sys.argv[1:]:
    tests = grade_submission(path, quiet=True).results
    passed = [name for name, test in tests.items() if test.passed_all]
    Path(path).with_name("passed.txt").write_text("\n".join(passed))
