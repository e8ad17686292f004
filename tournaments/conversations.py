"""Stores a model request as digests of its parts, so that a repeated prefix is kept once."""

import json
import sqlite3
from hashlib import blake2b
from typing import Any

from arena.agents.models.messages import Request


def split_request(request: Request) -> tuple[str, dict[str, str]]:
    """The JSON for `model_calls.request`, and the `texts` rows that it refers to."""
    texts: dict[str, str] = {}

    def keep(part: Any) -> str:
        body = json.dumps(part, separators=(",", ":"))
        digest = blake2b(body.encode(), digest_size=12).hexdigest()
        texts[digest] = body
        return digest

    outline = {
        "messages": [keep(message) for message in request.messages],
        "tools": keep(request.tools),
        "parameters": request.parameters,
    }
    return json.dumps(outline, separators=(",", ":")), texts


def load_request(db: sqlite3.Connection, request_json: str) -> Request:
    def fetch(digest: str) -> Any:
        return json.loads(db.execute("SELECT body FROM texts WHERE digest = ?", (digest,)).fetchone()[0])

    outline = json.loads(request_json)
    return Request([fetch(d) for d in outline["messages"]], fetch(outline["tools"]), outline["parameters"])
