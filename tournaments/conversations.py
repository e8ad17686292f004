"""Puts a stored model request back together from its parts."""

import json
import sqlite3
from typing import Any

from arena.agents.models.messages import Request


def load_request(db: sqlite3.Connection, request_json: str) -> Request:
    def fetch(digest: str) -> Any:
        return json.loads(db.execute("SELECT body FROM texts WHERE digest = ?", (digest,)).fetchone()[0])

    outline = json.loads(request_json)
    return Request([fetch(d) for d in outline["messages"]], fetch(outline["tools"]), outline["parameters"])
