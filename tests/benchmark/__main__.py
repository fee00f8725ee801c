"""`make bench`: the figures of docs/figures.md. Run it on a machine that is otherwise idle."""

import argparse
import compileall
import random
import re
import shutil
import statistics
import sys
import time
from pathlib import Path

import autograder
from autograder.authoring.loading import load_assignment
from autograder.demo.students import Students
from autograder.gradebook import Course
from autograder.grading.workers.pools import cores
from autograder.proof import check
from autograder.review import create_app
from tests.benchmark import peers
from tests.benchmark.measuring import measure

ROOT = Path(".bench").resolve()
WORK = ROOT / "work"
KERNELGRADE = Path(sys.executable).with_name("kernelgrade")
HW1 = load_assignment("hw1")


def write_class(size):
    """Distinct filled-in templates, in which a quarter of the answers are wrong."""
    folder = WORK / f"class-{size}"
    folder.mkdir(parents=True)
    students, rng = Students(HW1), random.Random(0)
    for number in range(size):
        answers = students.answers(rng, 0.25)
        # Without this, two cells could be the same text and a cache could skip the second.
        signed = {name: f"{answer}\n# student-{number:04}" for name, answer in answers.items()}
        (folder / f"student-{number:04}.ipynb").write_bytes(students.notebook(signed))
    return folder


def run(*arguments, course):
    return measure([KERNELGRADE, *arguments, "--course", course], cwd=WORK)


def report(label, usage, count, parent=True):
    memory = f"parent {usage.parent_mb:.0f} MB, " if parent else ""
    print(
        f"{label}: {count} in {usage.seconds:.1f} s, {1000 * usage.seconds / count:.1f} ms each; "
        f"{memory}all processes {usage.total_mb:.0f} MB",
        flush=True,
    )


def compare(sample):
    folder = write_class(300)
    ours = run("grade", "hw1", folder, course="course-300")
    report("kernelgrade", ours, 300)
    notebooks = sorted(folder.iterdir())[:sample]
    if not notebooks:
        return
    with Course.open(WORK / "course-300") as course:
        right = {
            (path.stem, name)
            for path in notebooks
            for name, found in course.gradebook.grade("hw1", path.stem).questions.items()
            # The peers have nothing like "one mistake costs once", which leaves a reason.
            if found.status == "correct" and (found.outline.kind == "proof" or not found.reasons)
        }
    for label, timed in ("Otter", peers.time_otter), ("nbgrader", peers.time_nbgrader):
        usage, passed = timed(HW1, notebooks, ROOT, WORK / label, cores())
        report(label, usage, sample, parent=False)
        ratio = (usage.seconds / sample) / (ours.seconds / 300)
        print(f"  ratio {ratio:.1f}; {len(right ^ passed)} verdicts differ, {len(right)} are right")


def scale(size):
    report("kernelgrade", run("grade", "hw1", write_class(size), course=f"course-{size}"), size)


def everyday():
    folder = write_class(500)
    run("grade", "hw1", folder, course="course-500")
    print(
        f"unchanged rerun of 500: {run('grade', 'hw1', folder, course='course-500').seconds:.2f} s"
    )
    print(f"500 feedback pages: {run('feedback', 'hw1', course='course-500').seconds:.1f} s")
    with Course.open(WORK / "course-500") as course:
        browser = create_app(course, "token").test_client()
        browser.get("/?token=token")
        for page in "/hw1/questions", "/hw1/students", "/hw1/question/ex72_writeup":
            assert browser.get(page, follow_redirects=True).status_code == 200
            took = median_seconds(lambda page=page: browser.get(page, follow_redirects=True))
            print(f"review page {page} with 500 students: {1000 * took:.0f} ms")
    one = folder / "student-0000.ipynb"
    cold = [run("grade", "hw1", one, course=f"course-cold-{n}").seconds for n in range(5)]
    print(f"one submission from a cold start: {statistics.median(cold):.2f} s")
    print(f"--help: {median_seconds(lambda: measure([KERNELGRADE, '--help'], cwd=WORK)):.2f} s")
    proof = next(q.model_answer for q in HW1.questions if q.id == "ex72_proof")
    check(proof)
    letters = iter("abcdfghjpqr")  # another variable each time, so that no line is in the cache
    took = median_seconds(lambda: check(rename(proof, next(letters))))
    print(f"the usual proof, warm: {1000 * took:.1f} ms")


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
    parser.add_argument("--size", type=int, default=3000, help="notebooks in the large class")
    parser.add_argument("--only", choices=["compare", "scale", "everyday"])
    options = parser.parse_args()
    shutil.rmtree(WORK, ignore_errors=True)
    compileall.compile_dir(Path(autograder.__file__).parent, quiet=1)
    print(f"{cores()} cores")
    parts = {
        "compare": lambda: compare(options.sample),
        "scale": lambda: scale(options.size),
        "everyday": everyday,
    }
    for name, part in parts.items():
        if options.only in (None, name):
            part()


main()
