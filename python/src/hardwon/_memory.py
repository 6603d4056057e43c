import asyncio
import os
import weakref
from collections.abc import Callable, Sequence
from typing import Any

from typing_extensions import Self, Unpack

from ._agent import Agent, AgentOptions, AsyncAgent
from ._errors import HardwonError
from ._operations import TAKES_PROJECT, AsyncOperations, Operations
from ._process import LocalProcess
from ._session import AsyncSession, Place, Session
from ._transport import Post, Routine, Transport

Path = str | os.PathLike[str]


class Connection:
    """A store, embedded or on a server."""

    def __init__(
        self, transport: Transport, project: str | None = None, process: LocalProcess | None = None
    ) -> None:
        self._transport = transport
        self._project = project
        self._stop = weakref.finalize(self._transport, process.stop) if process else lambda: None

    @classmethod
    def open(
        cls,
        db: Path | None = None,
        *,
        project: str | None = None,
        cwd: Path | None = None,
        user_id: str | None = None,
        tenant: str | None = None,
        command: Sequence[str] | None = None,
    ) -> Self:
        """Opens a store through a local `hardwon`, which it starts.

        `db` is a path, `":memory:"` or a `postgres://` URL, and by default the user's own store. `project` and `cwd`
        hold for every call that names neither: without `cwd`, nothing is detected. `user_id` binds every call to one
        user. `command` starts `hardwon`, if neither HARDWON_COMMAND nor the PATH gives it.
        """
        flags = {"project": project, "cwd": cwd and os.path.abspath(cwd), "tenant": tenant}
        process = LocalProcess(command, db, flags)
        return cls(
            Transport(process.url, process.token, user_id=user_id, timeout=None, local=True), None, process
        )

    @classmethod
    def connect(
        cls,
        url: str | None = None,
        token: str | None = None,
        *,
        project: str | None = None,
        user_id: str | None = None,
        timeout: float = 60,
    ) -> Self:
        """Connects to a server, by default the one in HARDWON_URL with HARDWON_TOKEN. It needs no Node."""
        url, token = url or os.environ.get("HARDWON_URL"), token or os.environ.get("HARDWON_TOKEN")
        if not url or not token:
            hint = "Pass both, or set HARDWON_URL and HARDWON_TOKEN."
            raise HardwonError("invalid_input", "A server needs a URL and a token.", hint)
        return cls(Transport(url, token.strip(), user_id=user_id, timeout=timeout, local=False), project)

    def _call(self, operation: str, fields: dict[str, Any]) -> Routine[Any]:
        given = {name.removesuffix("_"): value for name, value in fields.items() if value is not None}
        if self._project is not None and operation in TAKES_PROJECT:
            given.setdefault("project", self._project)
        return (yield Post(f"/api/{operation}", given))

    def _here(self) -> Place:
        return {} if self._project is None else {"project": self._project}


class Memory(Connection, Operations):
    """Every operation is a method, which takes its fields as keywords and returns a typed dict."""

    def call(self, operation: str, /, **fields: Any) -> Any:
        return self._transport.run(self._call(operation, fields))

    def session(self, **place: Unpack[Place]) -> Session:
        """Make one for each conversation."""
        return Session(self._transport, {**self._here(), **place})

    def agent(self, execute: Callable[[Any], Any], **options: Unpack[AgentOptions]) -> Agent:
        """`execute` has failed if it raises, or returns an HTTP response with a status of 400 or more."""
        return Agent(self._transport, execute, {**self._here(), **options})

    def close(self) -> None:
        self._transport.close()
        self._stop()

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self.close()


class AsyncMemory(Connection, AsyncOperations):
    """A `Memory` for asyncio."""

    async def call(self, operation: str, /, **fields: Any) -> Any:
        return await self._transport.arun(self._call(operation, fields))

    def session(self, **place: Unpack[Place]) -> AsyncSession:
        """Make one for each conversation."""
        return AsyncSession(self._transport, {**self._here(), **place})

    def agent(self, execute: Callable[[Any], Any], **options: Unpack[AgentOptions]) -> AsyncAgent:
        """`execute` has failed if it raises, or returns an HTTP response with a status of 400 or more."""
        return AsyncAgent(self._transport, execute, {**self._here(), **options})

    async def close(self) -> None:
        await self._transport.aclose()
        await asyncio.to_thread(self._stop)

    async def __aenter__(self) -> Self:
        return self

    async def __aexit__(self, *_: object) -> None:
        await self.close()
