"""Python's values as the JSON that the core reads."""

import dataclasses
import datetime
import errno
import math
import socket
import subprocess
from collections.abc import Mapping
from typing import Any

_DEEPEST = 30
_MOST_CAUSES = 6
_LONGEST_TEXT = 64_000
_LARGEST_EXACT = 2**53 - 1
"""The core would round a larger integer, such as a 64-bit id."""


def plain(value: Any, depth: int = 0) -> Any:
    """What JSON has no form for becomes its text."""
    if value is None or isinstance(value, bool | str):
        return value
    if isinstance(value, int):
        return value if abs(value) <= _LARGEST_EXACT else str(value)
    if isinstance(value, float):
        return value if math.isfinite(value) else str(value)
    if isinstance(value, bytes):
        return value.decode(errors="replace")
    if isinstance(value, datetime.date):
        return value.isoformat()
    if depth == _DEEPEST or isinstance(value, type):
        return f"<{type(value).__name__}>"
    if isinstance(value, Mapping):
        return {str(key): plain(item, depth + 1) for key, item in value.items()}
    if isinstance(value, list | tuple | set | frozenset):
        return [plain(item, depth + 1) for item in value]
    if dataclasses.is_dataclass(value):
        return plain({field.name: getattr(value, field.name) for field in dataclasses.fields(value)}, depth)
    if callable(dump := getattr(value, "model_dump", None)):
        return plain(dump(), depth + 1)
    return str(value)


def describe_result(result: Any) -> Any:
    if isinstance(result, subprocess.CompletedProcess):
        return _streams(result)
    if isinstance(result, str):
        return result[-_LONGEST_TEXT:]
    return describe_response(result) or plain(result)


def describe_response(response: Any) -> dict[str, Any] | None:
    """An HTTP response of httpx, requests, aiohttp or urllib. A body is taken only if it has been read."""
    status = getattr(response, "status_code", None) or getattr(response, "status", None)
    headers = getattr(response, "headers", None)
    if not isinstance(status, int) or headers is None:
        return None
    body = getattr(response, "_content", None) or getattr(response, "_body", None) or b""
    reason = getattr(response, "reason_phrase", None) or getattr(response, "reason", None) or ""
    return {
        "status": status,
        "statusText": str(reason),
        "headers": plain(dict(headers.items())),
        "body": plain(body[:_LONGEST_TEXT]) if isinstance(body, bytes) else "",
    }


def describe_error(error: BaseException, depth: int = 0) -> dict[str, Any]:
    fields: dict[str, Any] = {"name": type(error).__name__, "message": str(error)[-_LONGEST_TEXT:]}
    if isinstance(error, subprocess.CalledProcessError):
        fields |= _streams(error)
    if code := _code_of(error):
        fields["code"] = code
    for name in ("status_code", "status", "retry_after"):
        if isinstance(number := getattr(error, name, None), int | float):
            fields[name] = plain(number)
    # requests makes a failed response false, so `or` would pass over it.
    response = getattr(error, "response", None)
    if described := describe_response(error if response is None else response):
        fields["response"] = described
    cause = error.__cause__ or error.__context__
    if cause is not None and depth < _MOST_CAUSES:
        fields["cause"] = describe_error(cause, depth + 1)
    return fields


def _code_of(error: BaseException) -> str | None:
    if isinstance(error, socket.gaierror):
        return "ENOTFOUND"
    if isinstance(error, TimeoutError):
        return "ETIMEDOUT"
    return errno.errorcode.get(error.errno or 0) if isinstance(error, OSError) else None


def _streams(process: "subprocess.CompletedProcess[Any] | subprocess.CalledProcessError") -> dict[str, Any]:
    streams = {"stdout": process.stdout, "stderr": process.stderr}
    texts = {name: plain(stream or "")[-_LONGEST_TEXT:] for name, stream in streams.items()}
    return {"exit_code": process.returncode, **texts}


def with_changes(original: Any, sent: Any, changed: Any) -> Any:
    """`sent` is the plain form of `original`, and `changed` that with some values replaced.

    The other values, and all keys, stay the objects they were.
    """
    if changed == sent:
        return original
    if isinstance(changed, list) and isinstance(original, list | tuple) and len(changed) == len(original):
        items = [with_changes(*each) for each in zip(original, sent, changed, strict=False)]
        return items if isinstance(original, list) else getattr(original, "_make", tuple)(items)
    if not isinstance(changed, dict) or not isinstance(sent, dict):
        return changed
    if isinstance(original, Mapping):
        keys = {str(key): key for key in original}
        return {
            keys.get(name, name): with_changes(original.get(keys.get(name, name)), sent.get(name), value)
            for name, value in changed.items()
        }
    values = {
        name: with_changes(getattr(original, name, None), sent.get(name), value)
        for name, value in changed.items()
        if value != sent.get(name)
    }
    if dataclasses.is_dataclass(original) and not isinstance(original, type):
        return dataclasses.replace(original, **values)
    return original.model_copy(update=values) if hasattr(original, "model_copy") else changed
