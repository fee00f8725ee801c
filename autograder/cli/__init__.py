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

    import typer

    from autograder.cli.commands import app

    try:
        sys.exit(app(standalone_mode=False))
    except UserError as error:
        _fail(str(error), 1)
    except typer.TyperException as error:
        context = getattr(error, "ctx", None)
        command = context.command_path if context else "kernelgrade"
        _fail(f"{error.format_message().rstrip('.')}. See `{command} --help`.", error.exit_code)
    except OSError as error:
        _fail(f"{error.strerror}: {error.filename}." if error.filename else str(error), 1)


def _fail(message: str, code: int) -> None:
    print("Error:", *message.split(), file=sys.stderr)
    sys.exit(code)
