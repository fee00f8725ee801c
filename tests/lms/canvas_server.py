"""A Canvas on loopback, written from the docs and source of its API, with a file store beside it.

`faults` makes it misbehave: each is used up by the first request that it fits.
"""

import json
from contextlib import contextmanager
from dataclasses import dataclass, field
from itertools import count
from socket import SHUT_RDWR
from threading import Thread

from flask import Flask, Response, abort, g, jsonify, redirect, request
from werkzeug.serving import WSGIRequestHandler, make_server

TOKEN = "7~the-secret-token"
TEST_STUDENT = 999
DUE = "2026-03-01T20:00:00Z"
PAGE = 2  # whatever `per_page` asks for


@dataclass
class Canvas:
    url: str = ""
    store: str = ""
    assignment: dict = field(default_factory=dict)
    rows: dict = field(default_factory=dict)
    files: dict = field(default_factory=dict)
    faults: list = field(default_factory=list)  # (method, part of the path, kind)
    log: list = field(default_factory=list)  # (is the store, method, path, has the token)
    next_page_at: str = ""

    def reset(self, name):
        self.assignment = {"id": 2, "name": name, "points_possible": 30, "due_at": DUE}
        self.rows, self.files, self.faults, self.log, self.next_page_at = {}, {}, [], [], ""
        self.ids = count(9001)
        self.enrol(TEST_STUDENT)

    def enrol(self, user, **fields):
        self.rows[user] = {
            **dict.fromkeys(("attempt", "submitted_at", "entered_score", "score", "excused")),
            "user_id": user,
            "late": False,
            "seconds_late": 86_400,  # also where nothing was handed in, or `late` is false
            "cached_due_date": DUE,
            "group": {"id": None, "name": None},
            "submission_comments": [],
            **fields,
        }

    def hand_in(self, users, files, at="2026-03-01T19:00:00Z", group=None):
        attachments = []
        for name, content in files.items():
            self.files[number := next(self.ids)] = content
            url = f"{self.url}/files/{number}/download"
            attachments.append(
                {"id": number, "display_name": name, "size": len(content), "url": url}
            )
        for user in users:
            if user not in self.rows:
                self.enrol(user)
            row = self.rows[user]
            row |= {"attachments": attachments, "submitted_at": at, "late": at > DUE}
            row["attempt"] = (row["attempt"] or 0) + 1
            if group:
                row["group"] = {"id": group, "name": f"Group {group}"}

    def comments(self, user):
        return self.rows[user]["submission_comments"]

    def scores(self):
        return {u: row["entered_score"] for u, row in self.rows.items() if u != TEST_STUDENT}


def _app(canvas, is_store):
    app = Flask(__name__)
    submissions = "/api/v1/courses/1/assignments/2/submissions"

    def hang_up():
        request.environ["werkzeug.socket"].shutdown(SHUT_RDWR)
        return Response()

    @app.before_request
    def admit():
        request.get_data()
        has_token = TOKEN in f"{request.headers}{request.url}"
        canvas.log.append((is_store, request.method, request.path, has_token))
        fits = (f for f in canvas.faults if f[0] == request.method and f[1] in request.path)
        if fault := next(fits, None):
            canvas.faults.remove(fault)
        g.fault = fault[2] if fault else ""
        assert "read_status" not in request.url  # it would mark submissions as read
        if not is_store and request.headers.get("Authorization") != f"Bearer {TOKEN}":
            return {"errors": "Invalid access token."}, 401, {"WWW-Authenticate": "Bearer"}
        if g.fault == "drop before":
            return hang_up()
        return {
            "429": ("Too Many Requests", 429),
            "403": ("403 Forbidden (Rate Limit Exceeded)", 403),
            "forbidden": ({"error": f"Not for {request.headers.get('Authorization')}"}, 403),
            "ignored": ({}, 200),
        }.get(g.fault)

    @app.after_request
    def spoil(response):
        if g.fault == "cut off":
            response.response = [response.get_data()[:10]]
        if g.fault == "drop after":
            return hang_up()
        return Response("Gateway Timeout", 504) if g.fault == "504 after" else response

    def paged(items):
        start = int(request.args.get("page", "bookmark:0").partition(":")[2])
        response = jsonify(items[start : start + PAGE])
        kept = "".join(f"&{k}={v}" for k, v in request.args.items(multi=True) if k != "page")
        base = f"{canvas.next_page_at or canvas.url}{request.path}?page=bookmark:"
        links = [f'<{base}{start}{kept}>; rel="current"']
        if start + PAGE < len(items):
            links.append(f'<{base}{start + PAGE}{kept}>; rel="next"')
        response.headers["link"] = ",".join(links)  # in lower case, and with no "last"
        return response

    def shown(row):
        optional = {"group", "submission_comments"} - {*request.args.getlist("include[]")}
        return {key: value for key, value in row.items() if key not in optional}

    @app.get("/api/v1/courses/1/assignments")
    def assignments():
        return paged([{"id": 7, "name": "Quiz"}, {"id": 8, "name": "Exam"}, canvas.assignment])

    @app.get("/api/v1/courses/1/assignments/2")
    def assignment():
        return canvas.assignment

    @app.get("/api/v1/courses/1/users")
    def users():
        students = [user for user in canvas.rows if user != TEST_STUDENT]
        teacher = [] if request.args.get("enrollment_type[]") == "student" else [1]
        everyone = (*students, *teacher, 600)  # 600 was not given this assignment
        return paged([{"id": u, "name": f"Name-{u}", "sis_user_id": f"S{u}"} for u in everyone])

    @app.get(submissions)
    def rows():
        return paged([shown(row) for _, row in sorted(canvas.rows.items())])

    @app.get(f"{submissions}/<int:user>")
    def row(user):
        return shown(canvas.rows[user])

    @app.put(f"{submissions}/<int:user>")
    def update(user):
        row, grade = canvas.rows[user], request.json.get("submission", {})
        if grade.get("excuse"):
            row |= {"excused": True, "entered_score": None, "score": None}
        elif "posted_grade" in grade:
            alone = canvas.assignment.get("grade_group_students_individually")
            for other in canvas.rows.values():
                is_partner = not alone and row["group"]["id"] and other["group"] == row["group"]
                if other is row or (is_partner and not other["excused"]):
                    score = float(grade["posted_grade"])
                    other |= {"excused": False, "entered_score": score}
                    other["score"] = score - other.get("points_deducted", 0)
        if comment := request.json.get("comment"):
            files = [canvas.files[number].decode() for number in comment["file_ids"]]
            added = {"id": next(canvas.ids), "comment": comment["text_comment"], "files": files}
            row["submission_comments"].append(added)
        return row

    @app.post(f"{submissions}/<int:user>/comments/files")
    def announce(user):
        return {"upload_url": f"{canvas.store}/bucket", "upload_params": {"key": next(canvas.ids)}}

    @app.post("/bucket")
    def receive():
        body = request.get_data()
        if not is_store or body.index(b'name="key"') > body.index(b'name="file"'):
            abort(400)
        canvas.files["pending", int(request.form["key"])] = request.files["file"].read()
        return redirect(f"{canvas.url}/api/v1/files/{request.form['key']}/create_success", 303)

    @app.get("/api/v1/files/<int:number>/create_success")
    def confirm(number):
        canvas.files[number] = canvas.files["pending", number]
        return json.dumps({"id": number})

    @app.get("/files/<int:number>/download")
    def download(number):
        return canvas.files[number] if is_store else redirect(canvas.store + request.path)

    return app


class _Quiet(WSGIRequestHandler):
    def log(self, *_):
        pass


@contextmanager
def serving():
    canvas = Canvas()
    servers = [
        make_server("127.0.0.1", 0, _app(canvas, is_store), request_handler=_Quiet)
        for is_store in (False, True)
    ]
    canvas.url, canvas.store = (f"http://127.0.0.1:{server.port}" for server in servers)
    for server in servers:
        Thread(target=server.serve_forever, args=(0.02,), daemon=True).start()
    try:
        yield canvas
    finally:
        for server in servers:
            server.shutdown()
