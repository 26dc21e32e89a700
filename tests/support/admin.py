"""An admin's requests, over REST and through the pages' forms."""

import html

from tests.support.client import Client, app_for


class Admin:
    def __init__(self, room):
        self.room, self.client = room, Client(app_for(room), room.token("901").token)

    def send(self, request_line, **body):
        method, path = request_line.split()
        return self.client.open(method, f"/api/v1{path}", json=body).json

    def do(self, request_line, **body):
        reply = self.send(request_line, **body)
        assert "code" not in reply, reply
        return reply

    def refused(self, request_line, **body):
        """The problem, once it is known that nothing but the refusal was logged."""
        before = len(self.room.entries())
        problem = self.send(request_line, **body)
        assert "code" in problem, problem
        assert {entry.type for entry in self.room.entries()[before:]} <= {"command.refused"}
        return problem

    def page(self, path):
        return html.unescape(self.client.get(path).text)

    def table_ids(self, query=""):
        return [table["id"] for table in self.do(f"GET /tables?limit=500{query}")["items"]]
