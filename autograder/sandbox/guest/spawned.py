"""An unconfined process for one submission, where there is no fork server."""

import json
import os
import socket
import sys
import threading
from pathlib import Path
from typing import NoReturn

from autograder.sandbox.guest import worker
from autograder.sandbox.preload import import_all
from autograder.sandbox.scratch import remove_folder


def main(descriptor: int, scratch: str) -> NoReturn:
    import_all(json.loads(sys.stdin.readline()))
    lifeline = os.dup(0)
    os.dup2(os.open(os.devnull, os.O_RDONLY), 0)

    def end_with_the_grader() -> None:
        os.read(lifeline, 1)
        remove_folder(Path(scratch))
        os._exit(0)

    threading.Thread(target=end_with_the_grader, daemon=True).start()
    worker.prepare()
    worker.serve(socket.socket(fileno=descriptor), Path(scratch), lambda *_: None)
