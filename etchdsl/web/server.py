"""Serve a game's page to this computer alone, and make it again whenever the game's files change."""

import json
import secrets
import threading
from collections.abc import Callable, Sequence
from http import HTTPStatus
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from pathlib import Path

from etchdsl.diagnostics import Faults, Report, UsageFault
from etchdsl.game import Game, locate
from etchdsl.session import editions, reload
from etchdsl.session.start import origin_of
from etchdsl.web.page import Settings, page


class Site:
    """The page of the latest files that loaded, and what is wrong with any later ones."""

    def __init__(self, game: Game, settings: Settings, tell: Callable[[str], None]) -> None:
        self._settings, self._tell, self._busy = settings._replace(served=True), tell, threading.Lock()
        self._watched = set(game.sources.wanted)
        self._stamps = self._look()
        self._publish(game, [])

    def _look(self) -> dict[str, int]:
        return {name: Path(name).stat().st_mtime_ns for name in self._watched if Path(name).is_file()}

    def _publish(self, game: Game, edits: Sequence[str]) -> None:
        version = editions.keep(game, origin_of(game))
        self.page = page(game, version, self._settings._replace(edits=edits), report := Report())
        for warning in report.in_order():
            self._tell(warning.render())
        self._game, self._version, self._faults = game, version, ""

    def status(self) -> bytes:
        with self._busy:
            if (stamps := self._look()) != self._stamps:
                self._stamps = stamps
                self._reload()
            return json.dumps({"version": self._version, "faults": self._faults}).encode()

    def _reload(self) -> None:
        try:
            sources = locate(self._game.sources.main)
            try:
                game = Game(sources, self._game.changes)
            finally:
                self._watched |= sources.wanted
            self._publish(game, edits := reload.edits(self._game, game))
            self._tell("\n".join(edits) or "Nothing in the rules or the cards has changed.")
        except (Faults, UsageFault) as fault:
            said = [each.render() for each in fault.diagnostics] if isinstance(fault, Faults) else [str(fault)]
            self._faults = "\n\n".join([*said, "The game stays as it was."])
            self._tell(self._faults)


class Server(ThreadingHTTPServer):
    """Another site can guess neither the path nor, by renaming itself, pass for this host."""

    def __init__(self, site: Site) -> None:
        super().__init__(("127.0.0.1", 0), _Handler)
        self.site, self.host, self.folder = site, f"127.0.0.1:{self.server_port}", f"/{secrets.token_urlsafe(12)}/"
        self.url = f"http://{self.host}{self.folder}"


class _Handler(BaseHTTPRequestHandler):
    server: Server

    def do_GET(self) -> None:
        server, headers = self.server, self.headers
        is_foreign = headers.get("Sec-Fetch-Site", "none") not in ("none", "same-origin") or "Origin" in headers
        if headers["Host"] != server.host or is_foreign:
            self.send_error(HTTPStatus.FORBIDDEN)
        elif self.path == server.folder:
            self._send("text/html", server.site.page)
        elif self.path == f"{server.folder}status":
            self._send("application/json", server.site.status())
        else:
            self.send_error(HTTPStatus.NOT_FOUND)

    def _send(self, type: str, body: bytes) -> None:
        self.send_response(HTTPStatus.OK)
        self.send_header("Content-Type", f"{type}; charset=utf-8")
        self.send_header("Cache-Control", "no-store")
        self.end_headers()
        self.wfile.write(body)

    def log_message(self, format: str, *args: object) -> None:
        """The page asks for news all the time."""
