"""Who may use the app: a browser that has shown a TA's link or the token, and no other site."""

import os
import secrets
from urllib.parse import urlencode, urlsplit

from flask import Flask, abort, current_app, g, redirect, request, session
from werkzeug import Response

from autograder.gradebook import Course
from autograder.review.links import Links, digest

_HEADERS = {
    "Content-Security-Policy": (
        "default-src 'none'; script-src 'self'; style-src 'self'; img-src 'self' data:; "
        "style-src-attr 'unsafe-inline'; "  # sets a formula on the line's baseline
        "connect-src 'self'; form-action 'self'; base-uri 'none'; frame-ancestors 'none'"
    ),
    "X-Content-Type-Options": "nosniff",
    "Referrer-Policy": "same-origin",
    "Cross-Origin-Resource-Policy": "same-origin",
    "Cache-Control": "no-store",
}


def protect(app: Flask, course: Course, token: str | None, url: str | None) -> None:
    public = urlsplit(url or "")
    app.config.update(
        SECRET_KEY=course.seed("", "session key"),
        # Cookies are shared between ports, and two courses may be open at once.
        SESSION_COOKIE_NAME=f"kernelgrade-{course.seed('', 'cookie name')[:4].hex()}",
        SESSION_COOKIE_SAMESITE="Lax",  # so that a link works when it is clicked in a mail
        SESSION_COOKIE_SECURE=public.scheme == "https",
        APPLICATION_ROOT=public.path or "/",
        PUBLIC_ORIGIN=url and f"{public.scheme}://{public.netloc}",
        # Any other name could be a site that has pointed its DNS at this machine.
        TRUSTED_HOSTS=["127.0.0.1", "localhost", *([public.netloc] if url else [])],
        MAX_CONTENT_LENGTH=1_000_000,
    )
    links = Links(course.folder)

    @app.before_request
    def admit() -> Response | None:
        _refuse_other_sites()
        # Read for every request, so that revoking a link ends its sessions at once.
        names = {link.digest: name for name, link in links.active().items()}
        offered = request.args.get("token") if request.method == "GET" else None
        key = digest(offered) if offered else session.get("key", "")
        if key not in names and not (token and secrets.compare_digest(key, digest(token))):
            abort(403, "Open your own link, or the full address that kernelgrade review printed.")
        g.name_is_fixed = key in names
        if not offered:
            return None
        session["key"] = key
        session["ta"] = names.get(key) or session.get("ta") or os.environ.get("USER", "TA")
        session.setdefault("browser", secrets.token_hex(8))
        rest = urlencode([pair for pair in request.args.items() if pair[0] != "token"])
        page = own_origin() + request.script_root + request.path
        return redirect(page + (f"?{rest}" if rest else ""))

    @app.after_request
    def harden(response: Response) -> Response:
        response.headers.update(_HEADERS)
        return response


def own_origin() -> str:
    """The scheme, host and port in the browser's address bar, whatever a proxy passes on."""
    direct = f"http://{request.host}"  # reading the host refuses one that is not trusted
    return current_app.config["PUBLIC_ORIGIN"] or direct


def _refuse_other_sites() -> None:
    own, reading = own_origin(), request.method in ("GET", "HEAD")
    # Browsers name the origin of every POST, so one without it is refused too.
    origin = request.headers.get("Origin", own if reading else None)
    from_elsewhere = request.headers.get("Sec-Fetch-Site") in ("cross-site", "same-site")
    followed_a_link = reading and request.headers.get("Sec-Fetch-Dest") == "document"
    if origin != own or (from_elsewhere and not followed_a_link):
        abort(403, "Requests from other sites are refused. Paste the address into the address bar.")
