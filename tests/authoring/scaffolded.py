from autograder.authoring.new import new_assignment


def edit(path, old, new):
    source = path.read_text(encoding="utf-8")
    assert old in source
    path.write_text(source.replace(old, new, 1), encoding="utf-8")


def own_assignment(parent, solutions, questions):
    """A new assignment with these added to its two Python files."""
    folder = parent / "own"
    new_assignment(folder)
    for name, source in ("solutions.py", solutions), ("questions.py", questions):
        with (folder / name).open("a", encoding="utf-8") as file:
            file.write(source)
    return folder
