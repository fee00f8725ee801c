"""Serving the app: on loopback with a token, or behind a proxy with a link for each TA."""

import logging
import socket
import sys
from ipaddress import ip_address

from pydantic import HttpUrl, TypeAdapter, ValidationError
from waitress.server import create_server

from autograder.errors import UserError
from autograder.gradebook import Course
from autograder.review.app import create_app
from autograder.review.links import Links, new_token

LOOPBACK = "127.0.0.1"
_URL = TypeAdapter(HttpUrl)


def public_url(typed: str) -> str:
    """The address as a browser writes it: in lower case, with no default port or last slash."""
    try:
        url = _URL.validate_python(typed)
    except ValidationError:
        url = None
    if url is None or url.query or url.fragment or url.username:
        raise UserError("Give --url as the address that TAs open: https://marking.example.edu")
    return str(url).rstrip("/?#")


def serve(course: Course, port: int, host: str = LOOPBACK, url: str | None = None) -> None:
    """Listen until Ctrl-C. Port 0 takes any free one. `url` comes from `public_url`."""
    warning = clear_text_warning(host, url)
    tas = Links(course.folder).active()
    try:
        family = socket.AF_INET6 if ":" in host else socket.AF_INET
        listener = socket.create_server((host, port), family=family)
    except (OSError, OverflowError) as error:
        raise UserError(
            f"Cannot listen on port {port} of {host}. Check --host, or choose another --port."
        ) from error
    with listener:
        host, port = listener.getsockname()[:2]
        name = f"[{host}]" if ":" in host else host
        token = None if url else new_token()
        app = create_app(course, token, url)
        app.config["TRUSTED_HOSTS"].append(name)
        # Cookies are shared between ports, and one course may have two servers.
        app.config["SESSION_COOKIE_NAME"] += f"-{port}"
        if url:
            print(f"Serving {url} from http://{name}:{port}")
            print(f"TAs with a link: {', '.join(tas) or 'none yet. Make one with --add-ta NAME'}.")
        else:
            print(f"Mark at http://{name}:{port}/?token={token}")
        if warning:
            print(f"Warning: {warning}", file=sys.stderr)
        print("Press Ctrl-C to stop.", flush=True)
        logging.getLogger("waitress.queue").setLevel(logging.ERROR)  # a busy moment is no fault
        create_server(
            app,
            sockets=[listener],
            threads=8,
            url_prefix=app.config["APPLICATION_ROOT"].rstrip("/"),
            max_request_body_size=app.config["MAX_CONTENT_LENGTH"],
        ).run()


def clear_text_warning(host: str, url: str | None) -> str | None:
    """A warning if grades would cross a network unencrypted. With no `url`, that is an error."""
    if url is None:
        if _is_loopback(host):
            return None
        raise UserError(
            f"On {host}, links and grades would cross the network in clear text. Put an HTTPS "
            "proxy in front, and give its address: --url https://marking.example.edu"
        )
    public = _URL.validate_python(url)
    if public.scheme == "http" and not (_is_loopback(host) and _is_loopback(public.host or "")):
        return (
            f"{url} is clear text. Anyone on the network can read a TA's link, and with it "
            "read and change every grade. Use an https address."
        )
    if not _is_loopback(host):
        return (
            "Links and grades pass from the proxy to this server in clear text. "
            "Let only the proxy reach this port, over a network that you trust."
        )
    return None


def _is_loopback(host: str) -> bool:
    try:
        return ip_address(host.strip("[]")).is_loopback
    except ValueError:
        return host == "localhost"
