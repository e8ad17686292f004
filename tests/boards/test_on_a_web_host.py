import asyncio
from functools import partial
from http.server import SimpleHTTPRequestHandler, ThreadingHTTPServer
from threading import Thread

import pytest

from tests.boards.conftest import BOARD, enter, published
from tests.site.firefox import FIREFOX, firefox


@pytest.mark.skipif(not FIREFOX, reason="needs Firefox")
def test_a_board_reads_in_firefox_under_a_sub_path(board, tmp_path):
    board.write_text(BOARD.replace("secret = true", ""))
    assert enter(board, "claude-sonnet-4-5-20250929-thinking").returncode == 0
    published(board)

    async def read(site):
        async with firefox(tmp_path / "profile") as tab:
            for name in ("", "history.html", "history/2026-01-05.html", "behaviour.html", "method.html"):
                await tab.open(site + name, width=390)
                assert (
                    await tab.wait_for("document.styleSheets[0] && document.documentElement.scrollWidth")
                    <= 390
                )
            await tab.open(site + "entrants/alpha-preview.html")
            assert await tab.wait_for("document.querySelector('h1')?.textContent") == "Alpha <1>"
            assert await tab.wait_for("document.querySelector('#profile img').naturalWidth") > 100
            await tab.open(site + "matches.html#a=alpha&b=beta")
            await tab.open(await tab.wait_for("document.querySelector('#found a')?.href"))
            assert "You are" in await tab.wait_for("document.querySelector('.part.briefing')?.textContent")
            assert tab.errors == []

    with ThreadingHTTPServer(("127.0.0.1", 0), partial(SimpleHTTPRequestHandler, directory=tmp_path)) as host:
        Thread(target=host.serve_forever, daemon=True).start()
        asyncio.run(read(f"http://127.0.0.1:{host.server_port}/clone/site/"))
        host.shutdown()
