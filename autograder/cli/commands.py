"""Commands and their options. Each imports its work when it runs, so that `--help` is instant."""

from collections.abc import Callable
from pathlib import Path
from typing import Annotated, Literal

from typer import Argument, BadParameter, Context, Exit, Option, Typer

from autograder.cli.options import (
    Assignment,
    CanvasUrl,
    Course,
    Jobs,
    Lang,
    OutputFile,
    Unmarked,
    Unsandboxed,
    one_of,
)
from autograder.lms.registry import FEEDBACK_ZIPS, LAYOUTS, SHEETS

app = Typer(
    name="kernelgrade", add_completion=False, rich_markup_mode=None, pretty_exceptions_enable=False
)

COURSE = Path("course")


def _command(*examples: str) -> Callable[[Callable[..., None]], object]:
    """Register a command, whose help ends with these examples of its arguments."""

    def register(function: Callable[..., None]) -> object:
        lines = (f"  kernelgrade {function.__name__} {each}".rstrip() for each in examples)
        # The backspace character stops Typer from wrapping the lines into a paragraph.
        return app.command(epilog="\n".join(["\b", "Examples:", *lines]))(function)

    return register


def _version(asked: bool) -> None:
    if asked:
        from importlib.metadata import version

        print("kernelgrade", version("kernelgrade"))
        raise Exit


@app.callback(invoke_without_command=True)
def kernelgrade(
    context: Context,
    version: Annotated[
        bool, Option("--version", callback=_version, is_eager=True, help="Show the version.")
    ] = False,
) -> None:
    """Grade Jupyter notebooks, and give feedback that teaches.

    \b
    Examples:
      kernelgrade demo
      kernelgrade grade hw1 submissions.zip
      kernelgrade export hw1 --format csv -o grades.csv
    """
    if context.invoked_subcommand is None:
        print(context.get_help())


@_command("")
def demo(course: Course = Path("demo-course")) -> None:
    """Grade a made-up class from start to end."""
    from autograder.cli.demo import run_demo

    run_demo(course)


@_command("hw1 --lang zh -o release")
def release(
    assignment: Assignment,
    lang: Lang = "en",
    course: Course = COURSE,
    output: Annotated[Path, Option("-o", "--output", metavar="DIR")] = Path("release"),
) -> None:
    """Write the student bundle and the autograder zip."""
    from autograder.cli.outputs import run_release

    run_release(assignment, course, lang, output)


@_command("hw1 submissions.zip --roster gradebook.csv", "hw1 notebooks/ --jobs 4")
def grade(
    assignment: Assignment,
    submissions: Annotated[
        Path, Argument(metavar="SUBMISSIONS", help="A folder, a zip from the LMS, or one notebook.")
    ],
    course: Course = COURSE,
    roster: Annotated[
        Path | None, Option(metavar="CSV", help="The class list. The assignment keeps it.")
    ] = None,
    layout: Annotated[
        str | None, one_of("--layout", LAYOUTS, "Which layout it is, where grade asks.")
    ] = None,
    jobs: Jobs = None,
    scheduler: Annotated[
        str | None, Option(metavar="URL", help="Grade on this Dask cluster.")
    ] = None,
    allow_unsandboxed: Unsandboxed = False,
) -> None:
    """Grade a class, or only what changed since last time."""
    from autograder.cli.grade import run_grade

    run_grade(assignment, submissions, course, roster, jobs, scheduler, allow_unsandboxed, layout)


@_command("hw1 s001 --question ridge_alpha")
def show(
    assignment: Assignment,
    student: Annotated[str, Argument(metavar="STUDENT", help="An id or an e-mail address.")],
    course: Course = COURSE,
    question: Annotated[
        str | None, Option(metavar="ID", help="Print every case of this question in full.")
    ] = None,
    allow_unsandboxed: Unsandboxed = False,
) -> None:
    """Replay the exact cases behind a student's score."""
    from autograder.cli.outputs import run_show

    run_show(assignment, student, course, question, allow_unsandboxed)


@_command("hw1 scratch")
def drop(
    assignment: Assignment,
    students: Annotated[list[str], Argument(metavar="STUDENT...", help="Ids or e-mail addresses.")],
    course: Course = COURSE,
    with_marks: Annotated[
        bool, Option("--with-marks", help="Also drop work that a TA has marked.")
    ] = False,
) -> None:
    """Delete a student who was made by mistake."""
    from autograder.cli.outputs import run_drop

    run_drop(assignment, students, course, with_marks)


@_command(
    "--port 9000",
    "--url https://marking.example.edu --add-ta ta-1",
    "--url https://marking.example.edu",
)
def review(
    course: Course = COURSE,
    port: Annotated[int, Option(metavar="N", min=0, max=65535, help="0 takes a free port.")] = 8765,
    host: Annotated[
        str, Option(metavar="ADDRESS", help="Where to listen. A network needs --url.")
    ] = "127.0.0.1",
    url: Annotated[
        str | None,
        Option("--url", metavar="URL", help="The HTTPS proxy's address. Only TAs' links get in."),
    ] = None,
    add_ta: Annotated[
        list[str] | None, Option(metavar="NAME", help="Print a new link for this TA, and stop.")
    ] = None,
    revoke_ta: Annotated[
        list[str] | None, Option(metavar="NAME", help="End this TA's link at once, and stop.")
    ] = None,
    list_tas: Annotated[bool, Option("--list-tas", help="List who has a link, and stop.")] = False,
) -> None:
    """Mark written answers in the browser."""
    from autograder.cli.review import run_links, run_review

    if add_ta or revoke_ta or list_tas:
        address = url or f"http://127.0.0.1:{port}"
        run_links(course, address, add_ta or [], revoke_ta or [], list_tas)
    else:
        run_review(course, port, host, url)


@_command("hw1 --lang zh -o feedback", "hw1 --format canvas -o upload.zip")
def feedback(
    assignment: Assignment,
    course: Course = COURSE,
    lang: Lang = "en",
    output: Annotated[
        Path | None, Option("-o", "--output", metavar="DIR|ZIP", help="By default, in the course.")
    ] = None,
    form: Annotated[
        str | None, one_of("--format", sorted(FEEDBACK_ZIPS), "Write the zip that this LMS takes.")
    ] = None,
    allow_unmarked: Unmarked = False,
    by_group: Annotated[
        bool, Option("--by-group", help="Number the files by group, for a Moodle that needs it.")
    ] = False,
) -> None:
    """Write students' pages and a class report, or an LMS's zip."""
    if by_group and form != "moodle":
        raise BadParameter("--by-group goes with --format moodle.")
    from autograder.cli.feedback import run_feedback, run_feedback_zip

    if form:
        run_feedback_zip(assignment, course, form, lang, output, allow_unmarked, by_group)
    else:
        run_feedback(assignment, course, lang, output)


@_command("hw1 --format json", "hw1 --format canvas --sheet gradebook.csv -o upload.csv")
def export(
    assignment: Assignment,
    form: Annotated[str, one_of("--format", ("json", "csv", *sorted(SHEETS)))],
    course: Course = COURSE,
    sheet: Annotated[
        Path | None, Option(metavar="CSV", help="The sheet that the LMS gave, to fill in.")
    ] = None,
    output: OutputFile = None,
    column: Annotated[
        str | None, Option(metavar="TITLE", help="The assignment's column in the LMS's sheet.")
    ] = None,
    lang: Lang = "en",
    allow_unmarked: Unmarked = False,
) -> None:
    """Write the grades as JSON, CSV or an LMS's sheet."""
    from autograder.cli.outputs import run_export

    run_export(assignment, course, form, sheet, column, lang, allow_unmarked, output)


@_command("-o term.csv")
def term(
    form: Annotated[Literal["csv", "json"], Option("--format")] = "csv",
    course: Course = COURSE,
    output: OutputFile = None,
) -> None:
    """Write each student's grades across all assignments."""
    from autograder.cli.outputs import run_term

    run_term(course, form, output)


@_command("hw1 --url https://canvas.example.edu/courses/7")
def fetch(
    assignment: Assignment,
    url: CanvasUrl,
    course: Course = COURSE,
    jobs: Jobs = None,
    allow_unsandboxed: Unsandboxed = False,
) -> None:
    """Fetch a class from Canvas, and grade it. The token is read from CANVAS_TOKEN."""
    from autograder.cli.canvas import run_fetch

    run_fetch(assignment, url, course, jobs, allow_unsandboxed)


@_command("hw1 --url https://canvas.example.edu/courses/7")
def post(
    assignment: Assignment,
    url: CanvasUrl,
    course: Course = COURSE,
    lang: Lang = "en",
    allow_unmarked: Unmarked = False,
    yes: Annotated[bool, Option("--yes", help="Post without asking.")] = False,
) -> None:
    """Post grades and feedback to Canvas, after asking. The token is read from CANVAS_TOKEN."""
    from autograder.cli.canvas import run_post

    run_post(assignment, url, course, lang, allow_unmarked, yes)


@_command("hw1 --format json")
def similar(
    assignment: Assignment,
    course: Course = COURSE,
    form: Annotated[Literal["table", "json"], Option("--format")] = "table",
) -> None:
    """List pairs whose work is alike. No grade changes."""
    from autograder.cli.similar import run_similar

    run_similar(assignment, course, form)


@_command("statistics1", "kernels1 --from hw1")
def new(
    name: Annotated[Path, Argument(metavar="NAME", help="The folder to make.")],
    original: Annotated[
        str | None,
        Option("--from", metavar="ASSIGNMENT", help="Copy this shipped assignment or folder."),
    ] = None,
) -> None:
    """Start an assignment of your own."""
    from autograder.authoring.new import new_assignment
    from autograder.cli.terminal import command_line

    print(*new_assignment(name, original), sep="\n")
    print(f"Edit these, then check them with: {command_line('audit', name)}")


@_command("hw1 --seeds 100")
def audit(
    assignment: Assignment,
    seeds: Annotated[int, Option(metavar="N", min=1, help="How many draws to try.")] = 20,
) -> None:
    """Check that an assignment's cases are fair and strong."""
    from autograder.cli.audit import run_audit

    raise Exit(0 if run_audit(assignment, seeds) else 1)
