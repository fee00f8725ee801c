"""Who may use the app: a browser on this machine that has shown the token, and no other site."""

import hashlib
import hmac
import os
import secrets
from urllib.parse import urlencode

from flask import Flask, abort, redirect, request, session
from werkzeug import Response

_HEADERS = {
    "Content-Security-Policy": (
        "default-src 'none'; script-src 'self'; style-src 'self'; img-src 'self' data:; "
        "style-src-attr 'unsafe-inline'; "  # sets a formula on the line's baseline
        "form-action 'self'; base-uri 'none'; frame-ancestors 'none'"
    ),
    "X-Content-Type-Options": "nosniff",
    "Referrer-Policy": "same-origin",
    "Cross-Origin-Resource-Policy": "same-origin",
    "Cache-Control": "no-store",
}


def protect(app: Flask, token: str) -> None:
    key = hashlib.sha256(token.encode())
    app.config.update(
        SECRET_KEY=key.digest(),
        # Cookies are shared between ports, and two courses may be open at once.
        SESSION_COOKIE_NAME=f"kernelgrade-{hashlib.sha256(key.digest()).hexdigest()[:8]}",
        SESSION_COOKIE_SAMESITE="Strict",
        # Any other name could be a site that has pointed its DNS at this machine.
        TRUSTED_HOSTS=["127.0.0.1", "localhost"],
        MAX_CONTENT_LENGTH=1_000_000,
    )

    @app.before_request
    def admit() -> Response | None:
        _refuse_other_sites()
        offered = request.args.get("token", "")
        if request.method == "GET" and hmac.compare_digest(offered.encode(), token.encode()):
            session.setdefault("browser", secrets.token_hex(8))
            session.setdefault("ta", os.environ.get("USER", "TA"))
            rest = urlencode([pair for pair in request.args.items() if pair[0] != "token"])
            return redirect(request.base_url + (f"?{rest}" if rest else ""))
        if "browser" not in session:
            abort(403, "Open the full address, with its token, that kernelgrade review printed.")
        return None

    @app.after_request
    def harden(response: Response) -> Response:
        response.headers.update(_HEADERS)
        return response


def _refuse_other_sites() -> None:
    own = f"http://{request.host}"
    # Browsers name the origin of every POST, so one without it is refused too.
    origin = request.headers.get("Origin", own if request.method in ("GET", "HEAD") else None)
    if origin != own or request.headers.get("Sec-Fetch-Site") in ("cross-site", "same-site"):
        abort(403, "Requests from other sites are refused. Paste the address into the address bar.")
