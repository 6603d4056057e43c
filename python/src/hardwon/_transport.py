"""Routines are written once, as generators of effects, and carried out with or without an event loop."""

import asyncio
import inspect
import json
import time
from collections.abc import Callable, Generator, Mapping
from dataclasses import dataclass
from functools import cached_property
from typing import Any, TypeVar
from urllib.parse import quote

import httpx

from ._describe import describe_error, plain
from ._errors import HardwonError

Result = TypeVar("Result")


@dataclass
class Post:
    path: str
    body: Mapping[str, Any]


@dataclass
class Sleep:
    seconds: float


Effect = Post | Sleep | Callable[[], Any]
Routine = Generator[Effect, Any, Result]
"""It is sent each effect's value, or thrown its exception."""


class Transport:
    def __init__(
        self, url: str, token: str, *, user_id: str | None, timeout: float | None, local: bool
    ) -> None:
        headers = {"authorization": f"Bearer {token}", "content-type": "application/json"}
        if user_id is not None:
            headers["hardwon-user"] = quote(user_id)
        self._url = url.rstrip("/")
        self._options: dict[str, Any] = {"headers": headers, "timeout": timeout, "trust_env": not local}
        self._async: tuple[asyncio.AbstractEventLoop, httpx.AsyncClient] | None = None

    def run(self, routine: Routine[Result]) -> Result:
        resume: Callable[[Any], Effect] = routine.send
        value: Any = None
        while True:
            try:
                effect = resume(value)
            except StopIteration as end:
                return end.value  # type: ignore[no-any-return]
            try:
                resume, value = routine.send, self._perform(effect)
            except Exception as error:
                resume, value = routine.throw, error

    async def arun(self, routine: Routine[Result]) -> Result:
        resume: Callable[[Any], Effect] = routine.send
        value: Any = None
        while True:
            try:
                effect = resume(value)
            except StopIteration as end:
                return end.value  # type: ignore[no-any-return]
            try:
                resume, value = routine.send, await self._aperform(effect)
            except Exception as error:
                resume, value = routine.throw, error

    def close(self) -> None:
        self._client.close()

    async def aclose(self) -> None:
        await self._client_of_loop().aclose()
        self.close()

    def _perform(self, effect: Effect) -> Any:
        if isinstance(effect, Sleep):
            return time.sleep(effect.seconds)
        if not isinstance(effect, Post):
            return effect()
        try:
            return _read(self._client.post(self._url + effect.path, content=json.dumps(plain(effect.body))))
        except (httpx.HTTPError, RuntimeError) as error:
            raise self._unreachable(error) from error

    async def _aperform(self, effect: Effect) -> Any:
        if isinstance(effect, Sleep):
            return await asyncio.sleep(effect.seconds)
        if not isinstance(effect, Post):
            value = effect()
            return await value if inspect.isawaitable(value) else value
        try:
            client = self._client_of_loop()
            return _read(await client.post(self._url + effect.path, content=json.dumps(plain(effect.body))))
        except (httpx.HTTPError, RuntimeError) as error:
            raise self._unreachable(error) from error

    @cached_property
    def _client(self) -> httpx.Client:
        return httpx.Client(**self._options)

    def _client_of_loop(self) -> httpx.AsyncClient:
        """Connections belong to the event loop that opened them, and each `asyncio.run` has its own."""
        loop = asyncio.get_running_loop()
        held = self._async
        if held is None or held[0] is not loop:
            held = self._async = (loop, httpx.AsyncClient(**self._options))
        return held[1]

    def _unreachable(self, error: Exception) -> HardwonError:
        message = f"Hardwon at {self._url} gave no answer: {str(error) or type(error).__name__}."
        return HardwonError("unavailable", message, "Check that it runs, and that this memory is still open.")


def _read(response: httpx.Response) -> Any:
    try:
        body = response.json()
        if response.is_success:
            return body
        error = HardwonError(**body["error"])
    except (ValueError, KeyError, TypeError):
        message = f"The answer, with status {response.status_code}, is not Hardwon's."
        error = HardwonError("unavailable", message, "Check the URL.")
    raise error


def relayed(request: Mapping[str, Any], functions: Mapping[str, Callable[..., Routine[Any]]]) -> Routine[Any]:
    """Has the core run one of its routines, which calls back into `functions`."""
    journal: list[Any] = []
    while True:
        reply = yield Post("/relay", {**request, "journal": journal})
        if "result" in reply:
            return reply["result"]
        try:
            ending = {"value": (yield from functions[reply["call"]](*reply["args"]))}
        except Exception as error:
            ending = {"error": describe_error(error)}
        journal = [*reply["journal"], ending]
