import hardwon


def shell(command: str) -> str:
    """Stands in for a tool of yours. Here the tests need a build tag."""
    if "-tags=e2e" not in command:
        raise RuntimeError("build constraints exclude all Go files in e2e")
    return "ok"


with hardwon.open(":memory:", project="shop") as memory:
    memory.policy_set(policy="team", reason="Review every lesson")

    # In two conversations, an agent makes the same mistake and finds the same fix.
    for session_id in ("monday", "tuesday"):
        run = memory.session(session_id=session_id).wrap_tool("shell", shell)
        try:
            run("go vet ./e2e")
        except RuntimeError:
            run("go vet -tags=e2e ./e2e")

    [lesson] = memory.memory_consolidate()["created"]
    print(f"{lesson['status']}: {lesson['title']}")
    print("only if:", *lesson["preconditions"]["must"])

    print("now:", memory.lesson_approve(id=lesson["id"])["status"])
