"""A program's side of its seat, in the standard library alone so that it starts at once.

The tests put this file beside their programs.
"""

import json
import os
import urllib.request


def post(url, body, key=None):
    headers = {"Content-Type": "application/json", "Accept": "application/json, text/event-stream"}
    headers |= {"Authorization": f"Bearer {key}"} if key else {}
    request = urllib.request.Request(url, json.dumps(body).encode(), headers)
    with urllib.request.build_opener(urllib.request.ProxyHandler({})).open(request) as response:
        return json.load(response)


def call(tool, addresses=os.environ, /, **arguments):
    """Return a tool's text, with the facts that come with it."""
    body = {
        "jsonrpc": "2.0",
        "id": 1,
        "method": "tools/call",
        "params": {"name": tool, "arguments": arguments},
    }
    result = post(addresses["ARENA_MCP_URL"], body)["result"]
    return {"text": result["content"][0]["text"], "failed": result.get("isError"), **result.get("_meta", {})}


def ask(text, addresses=os.environ):
    body = {"model": addresses["ARENA_MODEL"], "messages": [{"role": "user", "content": text}]}
    reply = post(f"{addresses['OPENAI_BASE_URL']}/chat/completions", body, addresses["OPENAI_API_KEY"])
    return reply["choices"][0]["message"]["content"]
