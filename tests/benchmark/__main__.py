"""`make bench`: the figures of docs/figures.md. Run it on a machine that is otherwise idle."""

import argparse
import compileall
import re
import shutil
import statistics
import sys
import time
from functools import partial
from pathlib import Path

import autograder
from autograder.authoring.loading import load_assignment
from autograder.gradebook import Course
from autograder.grading.workers.pools import cores
from autograder.proof import check
from autograder.review import create_app
from tests.benchmark import peers
from tests.benchmark.classes import write_class
from tests.benchmark.measuring import measure

ROOT = Path(".bench").resolve()
WORK = ROOT / "work"
HW1 = load_assignment("hw1")


def run(*arguments, course):
    return measure([sys.executable, "-m", "autograder", *arguments, "--course", course], cwd=WORK)


def row(*cells):
    print("|", " | ".join(map(str, cells)), "|", flush=True)


def report(label, grader, usage, count, ratio=""):
    each = f"{1000 * usage.seconds / count:,.0f} ms"
    parent = "" if ratio else f"{usage.parent_mb:.0f} MB"
    total = f"{usage.total_mb:.0f} MB"
    row(label, grader, f"{count:,}", f"{usage.seconds:.1f} s", each, ratio, parent, total)


def grade(label, assignment, size, name, outputs=False):
    """Writes the class `name`, and grades it into the course `name`-course."""
    folder = write_class(assignment, size, WORK / name, outputs)
    usage = run("grade", assignment.name, folder, course=f"{name}-course")
    report(label, "kernelgrade", usage, size)
    return usage


def compare(label, size, name, options, outputs=False):
    """The peers grade the first notebooks of the same class."""
    each = grade(label, HW1, size, name, outputs).seconds / size
    notebooks = sorted((WORK / name).iterdir())[: options.sample]
    if not notebooks:
        return
    with Course.open(WORK / f"{name}-course") as course:
        right = {
            (path.stem, question)
            for path in notebooks
            for question, found in course.gradebook.grade("hw1", path.stem).questions.items()
            # The peers have nothing like "one mistake costs once", which leaves a reason.
            if found.status == "correct" and (found.outline.kind == "proof" or not found.reasons)
        }
    for peer, timed in ("Otter 7.0", peers.time_otter), ("nbgrader 0.9", peers.time_nbgrader):
        work = WORK / f"{name}-{peer.split()[0]}"
        usage, passed = timed(HW1, notebooks, options.peers.resolve(), work, cores())
        report(label, peer, usage, len(notebooks), f"{usage.seconds / len(notebooks) / each:.1f}")
        if passed != right:
            print(f"{peer} disagrees on {sorted(right ^ passed)}", file=sys.stderr)


def everyday(size):
    """Tasks on the graded class whose notebooks have outputs."""
    print("\n| Task | Measured | Target |\n| --- | --: | --: |")
    folder, course = WORK / "outputs", "outputs-course"
    one = folder / "student-0000.ipynb"
    cold = [run("grade", "hw1", one, course=f"cold-{n}").seconds for n in range(5)]
    row("One submission from a cold start (median of 5)", f"{statistics.median(cold):.1f} s", "2 s")
    took = run("grade", "hw1", folder, course=course).seconds
    row(f"An unchanged rerun of {size} notebooks of 1 MB", f"{took:.1f} s", "3 s")
    took = run("feedback", "hw1", course=course).seconds
    row(f"{size} feedback pages and the report", f"{took:.1f} s", "30 s")
    took = slowest_review_page(WORK / course)
    task = f"The slowest of three review pages with {size} students, on the server (median of 9)"
    row(task, f"{1000 * took:.0f} ms", "100 ms")
    proof = next(q.model_answer for q in HW1.questions if q.id == "ex72_proof")
    check(proof)
    letters = iter("abcdfghjpqr")  # another variable each time, so that no line is in the cache
    took = median_seconds(lambda: check(rename(proof, next(letters))))
    task = "The model proof with a new variable name, warm (median of 9)"
    row(task, f"{1000 * took:.1f} ms", "50 ms")
    took = median_seconds(lambda: measure([sys.executable, "-m", "autograder", "--help"], cwd=WORK))
    row("`kernelgrade --help` (median of 9)", f"{took:.2f} s", "0.3 s")


def slowest_review_page(folder):
    with Course.open(folder) as course:
        browser = create_app(course, "token").test_client()
        browser.get("/?token=token")

        def fetch(page):
            assert browser.get(page, follow_redirects=True).status_code == 200

        pages = "/hw1/questions", "/hw1/students", "/hw1/question/ex72_writeup"
        return max(median_seconds(partial(fetch, page)) for page in pages)


def rename(proof, letter):
    return re.sub(r"\bm\b", letter, proof)


def median_seconds(action):
    times = []
    for _ in range(9):
        start = time.perf_counter()
        action()
        times.append(time.perf_counter() - start)
    return statistics.median(times)


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--sample", type=int, default=20, help="notebooks for each peer")
    parser.add_argument("--peers", type=Path, default=ROOT / "venvs", help="where their venvs go")
    sizes = parser.add_argument_group("the size of each class; 0 leaves it out")
    sizes.add_argument("--plain", type=int, default=300, help="hw1, beside the peers")
    sizes.add_argument("--outputs", type=int, default=500, help="the same with 1 MB of outputs")
    sizes.add_argument("--hw4", type=int, default=40, help="where students' code takes real time")
    sizes.add_argument("--size", type=int, default=3000, help="a large class of hw1")
    options = parser.parse_args()
    shutil.rmtree(WORK, ignore_errors=True)
    compileall.compile_dir(Path(autograder.__file__).parent, quiet=1)
    print(f"{cores()} cores\n")
    memory = "Parent's memory", "All processes"
    row("Class", "Grader", "Notebooks", "Time", "Each", "Ratio", *memory)
    row("---", "---", *["--:"] * 6)
    if options.plain:
        compare("hw1", options.plain, "plain", options)
    if options.outputs:
        compare("hw1, 1 MB of outputs", options.outputs, "outputs", options, outputs=True)
    if options.hw4:
        grade("hw4", load_assignment("hw4"), options.hw4, "hw4-class")
    if options.size:
        grade("hw1", HW1, options.size, "large")
    if options.outputs:
        everyday(options.outputs)


main()
