"""A person's requests to the app, with no server."""

import re
from uuid import uuid4

from dealerassist.web.access import LOGIN_COOKIE
from dealerassist.web.app import create_app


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
