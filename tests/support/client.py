"""A person's requests to the app, with no server."""

import re
from uuid import uuid4

from dealerassist.web.app import create_app
from dealerassist.web.auth import LOGIN_COOKIE


def app_for(room, **how):
    return create_app(room.service, b"a key for tests", **how)


class Client:
    """Sends its token to the API as a bearer, and to pages as a cookie with the CSRF token."""

    def __init__(self, app, token=None):
        self.http, self.token = app.test_client(), token
        self.csrf = re.search(r'name="csrf_token" value="(.+?)"', self.http.get("/login").text)[1]
        if token:
            self.http.set_cookie(LOGIN_COOKIE, token)

    def open(self, method, path, headers=(), **more):
        sent = {"Idempotency-Key": uuid4().hex}
        if not path.startswith("/api/"):
            sent["X-CSRFToken"] = self.csrf
        elif self.token:
            sent["Authorization"] = f"Bearer {self.token}"
        return self.http.open(path, method=method, headers=sent | dict(headers), **more)

    def get(self, path, **more):
        return self.open("GET", path, **more)

    def post(self, path, json=None, **more):
        return self.open("POST", path, json=json, **more)

    def seen(self, page, sent_to):
        """The version in the first form on a page whose address has `sent_to` in it."""
        html = self.get(page).text
        return re.search(
            rf'action="[^"]*{re.escape(sent_to)}[^>]*>\s*<input type="hidden" name="seen" value="(.*?)"', html
        )[1]

    def send_form(self, path, **boxes):
        return self.post(path, data=boxes, headers={"X-Requested-With": "fetch"})
