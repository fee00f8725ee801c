"""Several TAs: their links, and the app behind a proxy."""

import re

import pytest
from typer.testing import CliRunner

from autograder.cli.commands import app as commands
from autograder.errors import UserError
from autograder.review import create_app
from autograder.review.links import Links
from autograder.review.server import clear_text_warning, public_url
from tests.gradebook.sample import attempt, grade

URL = "https://marking.example.edu"


@pytest.fixture
def review(course):
    grade(course, attempt("s1"))

    def run(*flags):
        arguments = ["review", "--course", str(course.folder), "--url", URL, *flags]
        return CliRunner().invoke(commands, arguments, catch_exceptions=False).stdout

    return run


def signed_in(course, link):
    client = create_app(course, None, URL).test_client()
    assert client.get(re.search(r"https://\S+", link)[0]).location == f"{URL}/"
    return client


def test_a_link_names_its_ta_outlasts_a_restart_and_ends_when_revoked(course, review):
    first = signed_in(course, review("--add-ta", "助教 1"))
    second = signed_in(course, review("--add-ta", "ta-2"))
    first.application = create_app(course, None, URL)
    first.post(f"{URL}/preferences", data={"ta": "ta-2"}, headers={"Origin": URL})
    edit = {"item": "idea", "was": "3", "points": "2"}
    first.post(f"{URL}/hw/rubric/essay", data=edit, headers={"Origin": URL})
    assert course.history.page("hw", 1, 0)[0].author == "助教 1"
    assert 'name="ta"' not in first.get(f"{URL}/hw/questions").text

    review("--revoke-ta", "助教 1")
    assert re.findall(r"(.*)  \(since", review("--list-tas")) == ["ta-2"]
    review("--add-ta", "助教 1")
    assert [each.get(f"{URL}/hw/questions").status_code for each in (first, second)] == [403, 200]


def test_the_file_of_links_is_private_and_opens_nothing(course):
    token = Links(course.folder).add("ta-1")
    path = course.folder / "ta-links.jsonl"
    assert token not in path.read_text()
    assert path.stat().st_mode & 0o777 == 0o600
    client = create_app(course, None, URL).test_client()
    for offered in (Links(course.folder).active()["ta-1"].digest, "", "None"):
        assert client.get(f"{URL}/?token={offered}").status_code == 403
    path.write_text("damaged")
    assert client.get(f"{URL}/?token={token}").status_code == 400


@pytest.mark.parametrize(
    "flags",
    [("--add-ta", "ta-1"), ("--add-ta", " "), ("--add-ta", "a\nb"), ("--revoke-ta", "ta-2")],
)
def test_a_bad_name_changes_no_link(course, review, flags):
    review("--add-ta", "ta-1")
    before = Links(course.folder).active()
    with pytest.raises(UserError):
        review(*flags)
    assert Links(course.folder).active() == before


def test_the_printed_token_ends_with_its_server(course):
    client = create_app(course, "first").test_client()
    assert client.get("/?token=first", follow_redirects=True).status_code == 200
    client.application = create_app(course, "second")
    assert client.get("/").status_code == 403


@pytest.mark.parametrize("passed_on", ["marking.example.edu", "127.0.0.1:8765"])
def test_behind_a_proxy_only_the_public_address_is_the_apps_own(course, review, passed_on):
    token = Links(course.folder).add("ta-1")
    client = create_app(course, None, URL).test_client()
    from_a_mail = {"Sec-Fetch-Site": "cross-site", "Sec-Fetch-Dest": "document"}
    opened = client.get(f"http://{passed_on}/?token={token}", headers=from_a_mail)
    assert opened.location == f"{URL}/"
    assert "; Secure" in opened.headers["Set-Cookie"]
    for origin, status in [(URL, 303), (f"http://{passed_on}", 403)]:
        sent = client.post(f"http://{passed_on}/preferences", headers={"Origin": origin})
        assert sent.status_code == status
    as_a_picture = from_a_mail | {"Sec-Fetch-Dest": "image"}
    assert client.get(f"http://{passed_on}/", headers=as_a_picture).status_code == 403
    assert client.get(f"http://other.example/?token={token}").status_code == 400


def test_clear_text_on_a_network_is_refused_or_named():
    with pytest.raises(UserError, match="clear text"):
        clear_text_warning("0.0.0.0", None)
    assert "every grade" in clear_text_warning("127.0.0.1", "http://marking.example.edu")
    assert "only the proxy" in clear_text_warning("0.0.0.0", URL)
    assert clear_text_warning("127.0.0.1", URL) is clear_text_warning("::1", None) is None


def test_the_public_address_is_read_as_a_browser_reads_it():
    assert public_url("HTTPS://Marking.Example.edu:443/") == URL
    for bad in ("marking.example.edu", "ftp://marking.example.edu", f"{URL}/?token=1"):
        with pytest.raises(UserError, match="--url"):
            public_url(bad)
