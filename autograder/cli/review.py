"""`kernelgrade review`: serving the app, and managing the TAs' links."""

from pathlib import Path

from autograder.cli.terminal import say, warn
from autograder.gradebook import Course
from autograder.review.links import Links
from autograder.review.server import public_url, serve


def run_review(folder: Path, port: int, host: str, url: str | None) -> None:
    with Course.open(folder, create=False) as course:
        serve(course, port, host, public_url(url) if url else None)


def run_links(folder: Path, url: str, add: list[str], revoke: list[str], show: bool) -> None:
    url = public_url(url)
    with Course.open(folder, create=False) as course:
        links = Links(course.folder)
    for name in map(str.strip, revoke):
        links.revoke(name)
        say(f"Revoked the link of {name}. Their marks stay.")
    for name in map(str.strip, add):
        say(f"{name}: {url}/?token={links.add(name)}")
    if add:
        warn("A link is shown only once, and opens every grade. Send it to its TA alone.")
    if show:
        lines = [f"{name}  (since {link.at[:10]})" for name, link in links.active().items()]
        say("\n".join(lines) or "No TA has a link. Make one with --add-ta NAME.")
