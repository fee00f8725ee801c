"""The Flask app: its guard, its pages and a connection to the course for each request."""

from flask import Flask, g, render_template, request, session
from werkzeug.exceptions import HTTPException

from autograder.errors import UserError
from autograder.feedback import theme
from autograder.feedback.as_text import summary
from autograder.gradebook import Course
from autograder.review import context, exceptions, marking, pages, similar
from autograder.review.guard import protect


def create_app(course: Course, token: str | None, url: str | None = None) -> Flask:
    """The app, which admits whoever has `token` or a TA's link. `url` is a proxy's address."""
    app = Flask(__name__)
    protect(app, course, token, url)
    app.jinja_options = {"trim_blocks": True, "lstrip_blocks": True}
    app.jinja_env.filters |= theme.filters()
    app.jinja_env.globals["shared"] = theme.environment().get_template("shared.html").module
    for helper in (context.handle, context.names_hidden, context.label, summary):
        app.add_template_global(helper)
    app.extensions["visits"] = {}  # for `presence`
    for module in (pages, marking, exceptions, similar):
        app.register_blueprint(module.routes)

    @app.before_request
    def open_course() -> None:
        # Each request has its own thread, and so needs its own connection.
        g.course = Course.open(course.folder, create=False)
        if request.method == "GET":
            g.course.freeze()

    @app.teardown_request
    def close_course(_: BaseException | None) -> None:
        if "course" in g:
            g.course.close()

    @app.errorhandler(UserError)
    def explain(error: UserError) -> tuple[str, int]:
        return render_template("error.html", message=str(error)), 400

    @app.errorhandler(HTTPException)
    def refuse(error: HTTPException) -> tuple[str, int, dict[str, str]]:
        if "browser" in session and error.code == 404:
            return render_template("error.html", message=error.description), 404, {}
        return f"{error.description}\n", error.code or 500, {"Content-Type": "text/plain"}

    return app
