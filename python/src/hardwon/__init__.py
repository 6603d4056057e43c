"""Memory for AI agents that offers a lesson only where it applies."""

from ._agent import Agent, AsyncAgent, Plan, RunResult
from ._errors import CallDenied, HardwonError, HardwonWarning
from ._memory import AsyncMemory, Memory
from ._session import AsyncSession, Session

open = Memory.open
connect = Memory.connect

__all__ = [
    "Agent",
    "AsyncAgent",
    "AsyncMemory",
    "AsyncSession",
    "CallDenied",
    "HardwonError",
    "HardwonWarning",
    "Memory",
    "Plan",
    "RunResult",
    "Session",
    "connect",
    "open",
]
