"""Made-up classes with planted copies. `python -m tests.similarity.classes DIR` saves one."""

import ast
import json
import random
import re
import sys
from itertools import combinations
from pathlib import Path

from autograder.authoring.loading import load_assignment
from autograder.authoring.shipped import shipped_folders
from autograder.demo.students import Students

SAMPLES = Path(__file__).parents[1] / "samples"
PROOF, WRITE_UP = "ex72_proof", "ex72_writeup"


def hw1():
    return load_assignment(shipped_folders()["hw1"])


class Answers:
    """Draws hw1's answers from the samples. A question's n-th is 1/n as likely as its first."""

    def __init__(self, assignment, seed):
        self.rng = random.Random(seed)
        samples = Students(assignment).samples
        self.pools = {q: samples[q]["right"] + samples[q]["wrong"] for q in assignment.question_ids}
        for name in ("answers", "hw1_more_answers"):
            for sample in json.loads((SAMPLES / f"{name}.json").read_text("utf-8")):
                if not re.search(r"while |sleep", sample["code"]):
                    self.pools[sample["question"]].append(sample["code"])
        proofs = json.loads((SAMPLES / "proofs.json").read_text("utf-8"))
        self.pools[PROOF] += [f'{PROOF} = r"""\n{each["text"]}"""' for each in proofs]
        self.words = " ".join(self.pools.pop(WRITE_UP)).split()

    def honest(self):
        """The write-up is short phrases of the sample write-ups, in an order of its own."""
        starts = self.rng.choices(range(len(self.words)), k=self.rng.randint(10, 40))
        answers = {WRITE_UP: " ".join(" ".join(self.words[at : at + 5]) for at in starts)}
        for name, pool in self.pools.items():
            weights = [1 / rank for rank in range(1, len(pool) + 1)]
            answers[name] = self.rng.choices(pool, weights)[0].strip("\n")
        return answers

    def disguised(self, answers):
        """With other names for the variables, new comments and docstrings, and new spacing."""
        return {q: a if q in (PROOF, WRITE_UP) else self._renamed(a) for q, a in answers.items()}

    def _renamed(self, code):
        try:
            tree = ast.parse(code)
        except SyntaxError:
            return code
        nodes = list(ast.walk(tree))
        own = {n.id for n in nodes if isinstance(n, ast.Name) and isinstance(n.ctx, ast.Store)}
        names = {name: f"value_{self.rng.randrange(10**6)}" for name in sorted(own)}
        for node in nodes:
            if isinstance(node, ast.Name):
                node.id = names.get(node.id, node.id)
            elif isinstance(node, ast.arg):
                node.arg = names.get(node.arg, node.arg)
            elif isinstance(node, ast.FunctionDef):
                node.body.insert(0, ast.Expr(ast.Constant("My own work.")))
        lines = ast.unparse(tree).split("\n")
        return "\n".join(f"{line}  # {self.rng.choice(('step', 'why'))}" for line in lines)


def planted_class(assignment, size, seed=0):
    """Each student's answers, and the planted pairs: five pairs, and ten copies of one solution."""
    draw = Answers(assignment, seed)
    students = [f"student-{number:03}" for number in range(1, size + 1)]
    answers = {student: draw.honest() for student in students}
    chosen = draw.rng.sample(students, 20)
    rings = [chosen[:10], *(chosen[at : at + 2] for at in range(10, 20, 2))]
    for source, *copiers in rings:
        for copier in copiers:
            answers[copier] = draw.disguised(answers[source])
    # Two of the pairs copied only the code.
    for _, copier in rings[-2:]:
        answers[copier] |= {q: a for q, a in draw.honest().items() if q in (PROOF, WRITE_UP)}
    return answers, {frozenset(pair) for ring in rings for pair in combinations(ring, 2)}


if __name__ == "__main__":
    folder, assignment = Path(sys.argv[1]), hw1()
    folder.mkdir(parents=True)
    everyone, planted = planted_class(assignment, 300)
    template = Students(assignment)
    for student, answers in everyone.items():
        (folder / f"{student}.ipynb").write_bytes(template.notebook(answers))
    print(json.dumps(sorted(map(sorted, planted))))
