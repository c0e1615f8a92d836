"""Errors in a request, and the one shape that they are sent in."""

import json

from starlette.responses import Response


class Refusal(Exception):
    """`message` names the cause and the remedy."""

    def __init__(self, status: int, message: str) -> None:
        super().__init__(message)
        self.status = status

    def response(self) -> Response:
        headers = {"WWW-Authenticate": "Bearer"} if self.status == 401 else {}
        return Response(json.dumps({"error": str(self)}), self.status, headers, "application/json")
