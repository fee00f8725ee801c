"""Requests to one Canvas. The token goes in a header, to that Canvas's own address and no other."""

import re
from collections.abc import Callable, Iterator
from contextlib import suppress
from time import sleep
from typing import Any, TypeVar
from urllib.parse import urljoin, urlsplit

import requests

from autograder.errors import UserError

Answer = TypeVar("Answer")

_WAITS = (1, 2, 4, 8, 16, 32)  # seconds before each further try; Canvas sends no Retry-After
_TIMEOUT = (15, 120)  # seconds to connect, and to wait for each part of the answer
_MOST_REDIRECTS = 5
_LOOPBACK = ("127.0.0.1", "::1", "localhost")


class Refused(UserError):
    """Canvas said no to one request, and would say so again."""


class _Interrupted(Exception):
    """The request may or may not have taken effect, and is worth another try."""


def with_retries(action: Callable[[], Answer]) -> Answer:
    """Run `action` until nothing interrupts it. It must be safe to run again from its start."""
    for wait in _WAITS:
        with suppress(_Interrupted):
            return action()
        sleep(wait)
    try:
        return action()
    except _Interrupted as error:
        raise UserError(
            f"Gave up after {len(_WAITS) + 1} tries: {error}. Run the same command later to go on."
        ) from None


class Connection:
    """`origin` is as in `https://canvas.example.edu`. `call` and `upload` do not retry."""

    def __init__(self, origin: str, token: str) -> None:
        if not re.fullmatch(r"[!-~]+", token):
            raise UserError("The Canvas token has a space or a strange character. Copy it again.")
        self._origin, self._token = origin, token
        self._session = requests.Session()
        # A proxy from the environment would see a token that is sent to loopback over plain http.
        self._session.trust_env = origin.startswith("https:")

    def close(self) -> None:
        self._session.close()

    def get(self, path: str, query: dict[str, Any] | None = None) -> Any:
        return with_retries(lambda: self.call("GET", path, params=query))

    def call(self, method: str, path: str, **options: Any) -> Any:
        return _json(self._send(method, self._api(path), **options))

    def pages(self, path: str, query: dict[str, Any] | None = None) -> Iterator[Any]:
        """The items of every page. Canvas's link to the next page already has the query."""
        url: str | None = self._api(path)
        query = {"per_page": 100, **(query or {})}
        while url:
            items, url = self._page(url, query)
            query = None
            yield from items

    def download(self, url: str, size: int) -> bytes:
        def fetch() -> bytes:
            response = self._send("GET", url)
            for _ in range(_MOST_REDIRECTS):
                if response.is_redirect:
                    response = self._send("GET", _location(response))
            if len(response.content) != size:
                raise _Interrupted("a file did not arrive whole")
            return response.content

        return with_retries(fetch)

    def upload(self, path: str, name: str, content: bytes) -> int:
        """Canvas's three steps: announce the file, send it to the store, confirm. Gives its id."""
        ticket = self.call("POST", path, data={"name": name, "size": len(content)})
        form = {"data": ticket["upload_params"], "files": {"file": (name, content)}}
        response = self._send("POST", ticket["upload_url"], with_token=False, **form)
        if "Location" in response.headers:
            response = self._send("GET", _location(response))
        return int(_json(response)["id"])

    def _page(self, url: str, query: dict[str, Any] | None) -> tuple[list[Any], str | None]:
        def fetch() -> tuple[list[Any], str | None]:
            response = self._send("GET", url, params=query)
            return _json(response), response.links.get("next", {}).get("url")

        if not self._is_canvas(url):
            raise UserError(f"Canvas's list goes on at {_host(url)}. Give that address as --url.")
        return with_retries(fetch)

    def _api(self, path: str) -> str:
        return f"{self._origin}/api/v1/{path}"

    def _is_canvas(self, url: str) -> bool:
        return url.startswith(f"{self._origin}/")

    def _send(
        self, method: str, url: str, with_token: bool = True, **options: Any
    ) -> requests.Response:
        """One request. No error shows an address or a header, as either may hold a secret."""
        host = _host(url)
        if not url.startswith("https://") and not {host, _host(self._origin)} <= {*_LOOPBACK}:
            raise Refused(f"{host} is not reached over https, so nothing was sent to it.")

        def authorise(request: requests.PreparedRequest) -> requests.PreparedRequest:
            if with_token and self._is_canvas(url):
                request.headers["Authorization"] = f"Bearer {self._token}"
            return request

        try:
            response = self._session.request(
                method, url, auth=authorise, allow_redirects=False, timeout=_TIMEOUT, **options
            )
        except requests.RequestException as error:
            raise _Interrupted(f"no answer from {host} ({type(error).__name__})") from None
        status = response.status_code
        if status == 429 or (status == 403 and "Rate Limit Exceeded" in response.text):
            raise _Interrupted(f"{host} says that there were too many requests")
        if status >= 500:
            raise _Interrupted(f"{host} answers {status}")
        if status == 401 and "WWW-Authenticate" in response.headers and self._is_canvas(url):
            raise UserError("Canvas does not accept the token. Make a new one in your settings.")
        if status >= 400:
            words = " ".join(response.text.replace(self._token, "…").split())
            why = f": {words[:200]}" if words.startswith("{") else ""
            raise Refused(f"{host} answers {status}{why}.")
        return response


def _host(url: str) -> str:
    return urlsplit(url).hostname or ""


def _location(response: requests.Response) -> str:
    return urljoin(response.url, response.headers["Location"])


def _json(response: requests.Response) -> Any:
    if response.is_redirect:
        raise UserError(f"Canvas sends us on to {_host(_location(response))}. Check --url.")
    try:
        return response.json()
    except ValueError:
        raise _Interrupted(f"{_host(response.url)} does not answer as Canvas's API does") from None
