"""What one submission may use."""

import math
from dataclasses import dataclass

MB = 2**20


@dataclass(frozen=True)
class Limits:
    """Time is CPU time plus sleep. Waiting for a free core is not counted."""

    seconds: float = 5  # a cell, or a question
    notebook_seconds: float = 60  # all cells together
    memory_mb: int = 1024  # on top of the interpreter and the preloaded libraries
    output_mb: int = 32  # printed by a statement, or by a question
    file_mb: int = 32  # one file
    scratch_mb: int = 128  # all files together
    files: int = 1000  # files and folders in the scratch folder
    threads: int = 64  # the code runs in one process, and can start no other

    def __post_init__(self) -> None:
        for name, value in vars(self).items():
            if not 0 < value < math.inf:
                raise ValueError(f"The limit {name} must be a positive number, not {value}.")
