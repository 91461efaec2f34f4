"""The embedded Valkey (Redis). It has no TCP port and saves nothing: all that it holds can be lost."""

import socket

from punksite.launcher.binaries import valkey_program
from punksite.launcher.errors import LaunchError
from punksite.launcher.folder import DataFolder
from punksite.launcher.process import Process, last_lines, wait_until


class Valkey:
    def __init__(self, folder: DataFolder, *, throwaway: bool = False) -> None:
        self.process = Process("redis", folder.run)
        self._folder = folder
        self._socket = folder.sockets / "redis.sock"
        self._log = folder.logs / "redis.log"
        self._throwaway = throwaway
        self.url = f"unix://{self._socket}"

    def start(self) -> None:
        """Start it unless it is running, and return once it answers."""
        wait_until(lambda: not self.process.is_alive() or self._answers(), 10)
        if not self.process.is_alive():
            command = [valkey_program(), "--port", "0", "--save", "", "--appendonly", "no"]
            command += ["--unixsocket", str(self._socket), "--unixsocketperm", "700"]
            with self._log.open("ab") as log:
                self.process.start(
                    command, tied=self._throwaway, cwd=self._folder.run, stdout=log, stderr=log
                )
        wait_until(lambda: not self.process.is_alive() or self._answers(), 30)
        if not self._answers():
            raise LaunchError(f"Valkey did not start. The end of {self._log}:\n{last_lines(self._log)}")

    def _answers(self) -> bool:
        try:
            with socket.socket(socket.AF_UNIX) as connection:
                connection.settimeout(2)
                connection.connect(str(self._socket))
                connection.sendall(b"PING\r\n")
                return connection.recv(16).startswith(b"+PONG")
        except OSError:
            return False
