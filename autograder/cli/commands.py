"""Commands and their options. Each imports its work when it runs, so that `--help` is instant."""

from collections.abc import Collection
from pathlib import Path
from typing import Annotated, Any, Literal

from typer import Argument, BadParameter, Context, Exit, Option, Typer

from autograder.lms.registry import FEEDBACK_ZIPS, LAYOUTS, SHEETS

app = Typer(
    name="kernelgrade", add_completion=False, rich_markup_mode=None, pretty_exceptions_enable=False
)

COURSE = Path("course")
Assignment = Annotated[
    str, Argument(metavar="ASSIGNMENT", help="A shipped name, such as hw1, or a folder.")
]
Course = Annotated[
    Path, Option("--course", metavar="DIR", help="The folder of the gradebook and its settings.")
]
Lang = Annotated[Literal["en", "zh"], Option(help="The language that students read.")]
Jobs = Annotated[
    int | None, Option(metavar="N", min=1, help="Workers; by default one for each core.")
]
CanvasUrl = Annotated[
    str,
    Option(
        "--url", metavar="URL", envvar="CANVAS_URL", help="The course or the assignment in Canvas."
    ),
]
Unsandboxed = Annotated[
    bool,
    Option("--allow-unsandboxed", help="Run student code even where it cannot be sandboxed."),
]


def _one_of(flag: str, choices: Collection[str], help: str | None = None) -> Any:
    """An option whose choices come from a registry, so that no `Literal` can list them."""

    def check(value: str) -> str:
        if value not in choices:
            raise BadParameter(f"{value!r} is not one of {', '.join(map(repr, choices))}.")
        return value

    return Option(flag, parser=check, metavar=f"[{'|'.join(choices)}]", help=help)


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


@app.command()
def demo(course: Course = Path("demo-course")) -> None:
    """Grade a made-up class from start to end.

    \b
    Example:
      kernelgrade demo
    """
    from autograder.cli.demo import run_demo

    run_demo(course)


@app.command()
def release(
    assignment: Assignment,
    lang: Lang = "en",
    course: Course = COURSE,
    output: Annotated[Path, Option("-o", "--output", metavar="DIR")] = Path("release"),
) -> None:
    """Write the student bundle and the autograder zip.

    \b
    Example:
      kernelgrade release hw1 --lang zh -o release
    """
    from autograder.cli.outputs import run_release

    run_release(assignment, course, lang, output)


@app.command()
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
        str | None, _one_of("--layout", LAYOUTS, "How to read names that have two readings.")
    ] = None,
    jobs: Jobs = None,
    scheduler: Annotated[
        str | None, Option(metavar="URL", help="Grade on this Dask cluster.")
    ] = None,
    allow_unsandboxed: Unsandboxed = False,
) -> None:
    """Grade a class, or only what changed since last time.

    \b
    Examples:
      kernelgrade grade hw1 submissions.zip --roster gradebook.csv
      kernelgrade grade hw1 notebooks/ --jobs 4
    """
    from autograder.cli.grade import run_grade

    run_grade(assignment, submissions, course, roster, jobs, scheduler, allow_unsandboxed, layout)


@app.command()
def show(
    assignment: Assignment,
    student: Annotated[str, Argument(metavar="STUDENT", help="An id or an e-mail address.")],
    course: Course = COURSE,
    question: Annotated[
        str | None, Option(metavar="ID", help="Print every case of this question in full.")
    ] = None,
    allow_unsandboxed: Unsandboxed = False,
) -> None:
    """Replay the exact cases behind a student's score.

    \b
    Example:
      kernelgrade show hw1 s001 --question ridge_alpha
    """
    from autograder.cli.outputs import run_show

    run_show(assignment, student, course, question, allow_unsandboxed)


@app.command()
def drop(
    assignment: Assignment,
    students: Annotated[list[str], Argument(metavar="STUDENT...", help="Ids or e-mail addresses.")],
    course: Course = COURSE,
    with_marks: Annotated[
        bool, Option("--with-marks", help="Also drop work that a TA has marked.")
    ] = False,
) -> None:
    """Delete a student who was made by mistake.

    \b
    Example:
      kernelgrade drop hw1 scratch
    """
    from autograder.cli.outputs import run_drop

    run_drop(assignment, students, course, with_marks)


@app.command()
def review(
    course: Course = COURSE,
    port: Annotated[int, Option(metavar="N", min=0, max=65535, help="0 takes a free one.")] = 8765,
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
    """Mark written answers in the browser.

    \b
    Example:
      kernelgrade review --port 9000
      kernelgrade review --url https://marking.example.edu --add-ta ta-1
      kernelgrade review --url https://marking.example.edu
    """
    from autograder.cli.review import run_links, run_review

    if add_ta or revoke_ta or list_tas:
        run_links(
            course, url or f"http://127.0.0.1:{port}", add_ta or [], revoke_ta or [], list_tas
        )
    else:
        run_review(course, port, host, url)


@app.command()
def feedback(
    assignment: Assignment,
    course: Course = COURSE,
    lang: Lang = "en",
    output: Annotated[
        Path | None, Option("-o", "--output", metavar="DIR|ZIP", help="By default, in the course.")
    ] = None,
    form: Annotated[
        str | None, _one_of("--format", sorted(FEEDBACK_ZIPS), "Write the zip that this LMS takes.")
    ] = None,
    allow_unmarked: Annotated[
        bool, Option("--allow-unmarked", help="Write an LMS's zip though work is unmarked.")
    ] = False,
    by_group: Annotated[
        bool, Option("--by-group", help="Number the files by group, for a Moodle that needs it.")
    ] = False,
) -> None:
    """Write students' pages and a class report, or an LMS's zip.

    \b
    Examples:
      kernelgrade feedback hw1 --lang zh -o feedback
      kernelgrade feedback hw1 --format canvas -o upload.zip
    """
    if by_group and form != "moodle":
        raise BadParameter("--by-group goes with --format moodle.")
    if form:
        from autograder.cli.returning import run_feedback_zip

        run_feedback_zip(assignment, course, form, lang, output, allow_unmarked, by_group)
    else:
        from autograder.cli.outputs import run_feedback

        run_feedback(assignment, course, lang, output)


@app.command()
def export(
    assignment: Assignment,
    form: Annotated[str, _one_of("--format", ("json", "csv", *sorted(SHEETS)))],
    course: Course = COURSE,
    sheet: Annotated[
        Path | None, Option(metavar="CSV", help="The sheet that the LMS gave, to fill in.")
    ] = None,
    output: Annotated[
        Path | None, Option("-o", "--output", metavar="FILE", help="By default, standard output.")
    ] = None,
    column: Annotated[
        str | None, Option(metavar="TITLE", help="The assignment's column in the LMS's sheet.")
    ] = None,
    lang: Lang = "en",
    allow_unmarked: Annotated[
        bool, Option("--allow-unmarked", help="Fill an LMS's sheet though work is unmarked.")
    ] = False,
) -> None:
    """Write the grades as JSON, CSV or an LMS's sheet.

    \b
    Examples:
      kernelgrade export hw1 --format json
      kernelgrade export hw1 --format canvas --sheet gradebook.csv -o upload.csv
    """
    from autograder.cli.outputs import run_export

    run_export(assignment, course, form, sheet, column, lang, allow_unmarked, output)


@app.command()
def term(
    form: Annotated[Literal["csv", "json"], Option("--format")] = "csv",
    course: Course = COURSE,
    output: Annotated[
        Path | None, Option("-o", "--output", metavar="FILE", help="By default, standard output.")
    ] = None,
) -> None:
    """Write each student's grades across all assignments.

    \b
    Example:
      kernelgrade term -o term.csv
    """
    from autograder.cli.outputs import run_term

    run_term(course, form, output)


@app.command()
def fetch(
    assignment: Assignment,
    url: CanvasUrl,
    course: Course = COURSE,
    jobs: Jobs = None,
    allow_unsandboxed: Unsandboxed = False,
) -> None:
    """Fetch a class from Canvas, and grade it.

    \b
    The token is read from CANVAS_TOKEN. Example:
      kernelgrade fetch hw1 --url https://canvas.example.edu/courses/7
    """
    from autograder.cli.canvas import run_fetch

    run_fetch(assignment, url, course, jobs, allow_unsandboxed)


@app.command()
def post(
    assignment: Assignment,
    url: CanvasUrl,
    course: Course = COURSE,
    lang: Lang = "en",
    allow_unmarked: Annotated[
        bool, Option("--allow-unmarked", help="Post though work is unmarked.")
    ] = False,
    yes: Annotated[bool, Option("--yes", help="Post without asking.")] = False,
) -> None:
    """Post grades and feedback to Canvas, after asking.

    \b
    The token is read from CANVAS_TOKEN. Example:
      kernelgrade post hw1 --url https://canvas.example.edu/courses/7
    """
    from autograder.cli.canvas import run_post

    run_post(assignment, url, course, lang, allow_unmarked, yes)


@app.command()
def similar(
    assignment: Assignment,
    course: Course = COURSE,
    form: Annotated[Literal["table", "json"], Option("--format")] = "table",
) -> None:
    """List pairs whose work is alike. No grade changes.

    \b
    Example:
      kernelgrade similar hw1 --format json
    """
    from autograder.cli.similar import run_similar

    run_similar(assignment, course, form)


@app.command()
def new(
    name: Annotated[Path, Argument(metavar="NAME", help="The folder to make.")],
    original: Annotated[
        str | None,
        Option("--from", metavar="ASSIGNMENT", help="Copy this shipped assignment or folder."),
    ] = None,
) -> None:
    """Start an assignment of your own.

    \b
    Example:
      kernelgrade new statistics1
      kernelgrade new kernels1 --from hw1
    """
    from autograder.authoring.new import new_assignment

    for path in new_assignment(name, original):
        print(path)
    print(f"Edit these, then check them with: kernelgrade audit {name}")


@app.command()
def audit(
    assignment: Assignment,
    seeds: Annotated[int, Option(metavar="N", min=1, help="How many draws to try.")] = 20,
) -> None:
    """Check that an assignment's cases are fair and strong.

    \b
    Example:
      kernelgrade audit hw1 --seeds 100
    """
    from autograder.cli.audit import run_audit

    raise Exit(0 if run_audit(assignment, seeds) else 1)
