"""The `kernelgrade` command."""

import io
import sys

from autograder.errors import UserError
from autograder.grading.workers.performance import tune_process


def main() -> None:
    tune_process()
    for stream in sys.stdout, sys.stderr:
        if isinstance(stream, io.TextIOWrapper):
            stream.reconfigure(errors="replace")
    sys.exit(run(sys.argv[1:]))


def run(arguments: list[str]) -> int:
    """Run a command and return its exit code. An error is one line on standard error."""
    import typer

    from autograder.cli.commands import app

    try:
        return app(arguments, standalone_mode=False) or 0
    except UserError as error:
        return _fail(str(error), 1)
    except typer.TyperException as error:
        context = getattr(error, "ctx", None)
        command = context.command_path if context else "kernelgrade"
        message = f"{error.format_message().rstrip('.')}. See `{command} --help`."
        return _fail(message, error.exit_code)
    except OSError as error:
        return _fail(f"{error.strerror}: {error.filename}." if error.filename else str(error), 1)


def _fail(message: str, code: int) -> int:
    from autograder.cli.terminal import warn

    warn(" ".join(["Error:", *map(str.strip, message.splitlines())]))
    return code
