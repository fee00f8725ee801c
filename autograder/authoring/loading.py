"""From a shipped name or a folder to an `Assignment`."""

import ast
import re
from collections.abc import Iterator, Mapping, Sequence
from pathlib import Path
from types import ModuleType

from autograder.authoring import choice, proof, value, written
from autograder.authoring.assignment import Assignment
from autograder.authoring.bundle import Bundle
from autograder.authoring.definition_errors import DefinitionError, definition_errors
from autograder.authoring.handouts import FILES, handouts_digest
from autograder.authoring.importing import PACKAGE, import_assignment
from autograder.authoring.kinds.base import Question
from autograder.authoring.master import given_cells, questions_in
from autograder.authoring.points import with_points
from autograder.authoring.requirements import REQUIREMENTS, read_requirements, require_installed
from autograder.authoring.sections import section
from autograder.authoring.shipped import ENTRY_FILE, SHIPPED_ROOT, shipped_folders
from autograder.errors import UserError
from autograder.notebook.cells import GivenCell
from autograder.text import LANGUAGES


def find_assignment(name_or_folder: str | Path) -> Path:
    folder, shipped = Path(name_or_folder), shipped_folders()
    if (folder / ENTRY_FILE).is_file():
        return folder.resolve()
    if str(name_or_folder) in shipped:
        return shipped[str(name_or_folder)]
    raise UserError(
        f"No assignment {str(name_or_folder)!r}. Give one of {', '.join(shipped)}, "
        f"or a folder that holds {ENTRY_FILE}."
    )


def load_assignment(name_or_folder: str | Path) -> Assignment:
    folder = find_assignment(name_or_folder)
    master = _find_master(folder)
    roots = [folder.parents[1]] if folder.parent.name == "assignments" else []
    requirements = read_requirements(folder / REQUIREMENTS)
    require_installed(requirements.values())
    with definition_errors(folder):
        modules = import_assignment(folder, [*roots, SHIPPED_ROOT])
        entry = modules[f"{PACKAGE}.questions"]
        every, in_master = _defined_questions(entry), questions_in(master)
        defined = with_points(entry, every, in_master)
        asked = dict.fromkeys(cell.question for cell in given_cells(master) if cell.question)
        if undefined := [name for name in asked if name not in defined]:
            raise DefinitionError(
                undefined[0],
                f"{master.name} asks it, but it is not defined. Define it in {ENTRY_FILE}, or open "
                f"{master.name} and delete its cells, from `# BEGIN QUESTION` to `# END QUESTION`",
            )
        questions = tuple(defined[name] for name in asked | defined)
        appendix = tuple(cell for q in questions if q.id not in asked for cell in section(q))
        given = {lang: given_cells(master, lang, appendix) for lang in LANGUAGES}
    files = {name: vars(module).get("__file__") for name, module in modules.items()}
    sources = {name: Path(file) for name, file in files.items() if file}
    data = [path for path in sorted(folder.glob("data/**/*")) if path.is_file()]
    earlier = sorted(folder.glob("earlier/*.md"))
    return Assignment(
        name=folder.name,
        title=_title(given["en"]) or folder.name,
        folder=folder,
        master=master,
        appendix=appendix,
        questions=questions,
        dropped=tuple(sorted({*every, *in_master} - defined.keys())),
        given=given,
        earlier_prose=tuple(path.read_text(encoding="utf-8") for path in earlier),
        sources=sources,
        bundle=_bundle(
            folder, [master, *data, *earlier, *folder.glob(REQUIREMENTS)], sources, requirements
        ),
    )


def _find_master(folder: Path) -> Path:
    notebooks = sorted(folder.glob("*.ipynb"))
    named = folder / f"{folder.name}.ipynb"
    if named in notebooks or len(notebooks) == 1:
        return named if named in notebooks else notebooks[0]
    raise UserError(f"{folder} needs its master notebook, {named.name}.")


def _defined_questions(module: ModuleType) -> dict[str, Question]:
    defined: dict[str, Question] = {}
    for each in vars(module).values():
        if isinstance(each, Question) and defined.setdefault(each.id, each) is not each:
            raise DefinitionError(each.id, "it is defined twice")
    for name in _ids_in_source(module):
        if name not in defined:
            raise DefinitionError(name, "it is lost: give it a variable that nothing else has")
    if not defined:
        raise UserError(f"{module.__file__} defines no question.")
    return defined


def _ids_in_source(module: ModuleType) -> Iterator[str]:
    """The question ids in the module's source, including any whose variable was then reused."""

    def makes_one(name: str) -> bool:
        return any(vars(module).get(name) is kind for kind in (choice, proof, value, written))

    for statement in ast.parse(Path(module.__file__ or "").read_bytes()).body:
        match statement:
            case ast.FunctionDef(name, decorator_list=[ast.Call(ast.Name("question"))]):
                yield name
            case ast.Expr(call) | ast.Assign(value=call):
                match call:
                    case ast.Call(ast.Name(kind), [ast.Constant(str(name)), *_]) if makes_one(kind):
                        yield name


def _title(given: Sequence[GivenCell]) -> str | None:
    prose = "\n".join(cell.source for cell in given if cell.kind == "markdown")
    heading = re.search(r"^# +(.+)", prose, re.MULTILINE)
    return heading[1].strip() if heading else None


def _bundle(
    folder: Path,
    others: Sequence[Path],
    sources: Mapping[str, Path],
    requirements: Mapping[str, str],
) -> Bundle:
    """The files that the assignment uses, and no others: its folder may also hold a course."""
    catalogues = [path for lang in LANGUAGES for path in sorted(folder.glob(f"{lang}/*.toml"))]
    files = {}
    for module, path in [*sources.items(), *(("", path) for path in (*others, *catalogues))]:
        if path.is_relative_to(folder):
            relative = Path("assignments", folder.name, path.relative_to(folder))
        else:
            depth = module.count(".") + (path.name == "__init__.py")
            relative = path.relative_to(path.parents[depth])
        files[relative.as_posix()] = path.read_bytes()
    return Bundle(folder.name, files, folder / FILES, handouts_digest(folder / FILES), requirements)
