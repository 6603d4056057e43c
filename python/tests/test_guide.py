import subprocess
import sys
from pathlib import Path

ROOT = Path(__file__).parents[2]


def test_the_guide_shows_the_example_and_what_it_prints():
    example = ROOT / "python/examples/first_lesson.py"
    printed = subprocess.run([sys.executable, example], capture_output=True, text=True, check=True).stdout
    assert f"{example.read_text()}```\n\n```text\n{printed}```" in (ROOT / "docs/python.md").read_text()
