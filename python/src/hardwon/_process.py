"""Starts a local `hardwon`, which holds the store for as long as this process wants it."""

import json
import os
import shutil
import subprocess
import tempfile
from collections.abc import Mapping, Sequence

from ._errors import HardwonError

_INSTALL = "Install it with npm, or set HARDWON_COMMAND to its path. To use a server, call connect()."
_SECONDS_TO_STOP = 30


class LocalProcess:
    """It ends when its stdin closes, so it can't outlive a parent that is killed."""

    def __init__(self, command: Sequence[str] | None, db: object, flags: Mapping[str, object]) -> None:
        self._parent = os.getpid()
        given = [f"--{name}={value}" for name, value in flags.items() if value is not None]
        with tempfile.TemporaryFile() as errors:
            try:
                self._child = subprocess.Popen(
                    [*(command or _installed()), "host-store", *given],
                    stdin=subprocess.PIPE,
                    stdout=subprocess.PIPE,
                    stderr=errors,
                    # A database's URL may hold a password, and anyone can read a command line.
                    env=os.environ if db is None else {**os.environ, "HARDWON_DB": str(db)},
                    # Ctrl-C in a notebook or a shell goes to the whole group, and the program may go on.
                    start_new_session=True,
                )
            except OSError as error:
                raise HardwonError("unavailable", f"hardwon can't be started: {error}.", _INSTALL) from error
            assert self._child.stdout
            line = self._child.stdout.readline()
            if not line:
                self.stop()
                errors.seek(0)
                cause = errors.read().decode(errors="replace").strip()
                raise HardwonError("unavailable", f"hardwon did not start: {cause}", "")
        address = json.loads(line)
        self.url: str = address["url"]
        self.token: str = address["token"]

    def stop(self) -> None:
        """Does nothing in a forked worker, which shares the store with its parent."""
        if self._child.returncode is not None or os.getpid() != self._parent:
            return
        try:
            self._child.communicate(timeout=_SECONDS_TO_STOP)
        except subprocess.TimeoutExpired:
            self._child.kill()
            self._child.wait()


def _installed() -> list[str]:
    named = os.environ.get("HARDWON_COMMAND")
    if named and named.endswith((".js", ".mjs")):
        return ["node", named]
    found = named or shutil.which("hardwon") or shutil.which("hardwon", path="node_modules/.bin")
    if found is None:
        raise HardwonError("unavailable", "The hardwon command is not on the PATH.", _INSTALL)
    return [found]
