import threading
from http.server import BaseHTTPRequestHandler, HTTPServer
from pathlib import Path

import pytest

from verify.experiments import energy_data

REAL_TABLE = Path(__file__).parents[3] / "shared" / "data" / "energy_efficiency.csv"


class Archive(BaseHTTPRequestHandler):
    def do_GET(self):
        self.server.requests += 1
        self.send_response(404 if self.server.content is None else 200)
        self.end_headers()
        self.wfile.write(self.server.content or b"")

    def log_message(self, *arguments):
        pass


@pytest.fixture(autouse=True)
def uci(monkeypatch, tmp_path):
    """A local stand-in for UCI and an empty cache, so that no test can reach the real ones."""
    with HTTPServer(("127.0.0.1", 0), Archive) as server:
        server.content, server.requests = None, 0
        threading.Thread(target=server.serve_forever, args=(0.005,), daemon=True).start()
        monkeypatch.setenv("no_proxy", "127.0.0.1")
        monkeypatch.setattr(energy_data, "URL", f"http://127.0.0.1:{server.server_port}/energy.zip")
        monkeypatch.setattr(energy_data, "cache_folder", lambda: tmp_path / "cache")
        yield server
        server.shutdown()


@pytest.fixture
def real_table():
    if not REAL_TABLE.exists():
        pytest.skip("the Energy table is not on this machine")
    return REAL_TABLE
