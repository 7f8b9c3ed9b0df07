"""The manual's examples work, and its links lead somewhere."""

import re
import shlex
import subprocess
import sys
from pathlib import Path

import pytest
from typer.testing import CliRunner

import evenhand
from evenhand.cli import app

ROOT = Path(__file__).parents[1]
PAGES = [ROOT / "README.md", *sorted(ROOT.glob("docs/*.md"))]


def examples(page):
    return re.findall(r"```(python|console|toml|csv)\n(.*?)```", page.read_text(encoding="utf-8"), re.DOTALL)


@pytest.mark.parametrize("page", [page for page in PAGES if examples(page)], ids=lambda page: page.name)
def test_the_examples_run(page, write):
    for language, text in examples(page):
        if language == "python":
            script = "mine.py" if re.search(r"^def (strategy|enough)", text, re.MULTILINE) else "example.py"
            small = text.replace('.mp4")', '.mp4", size=(160, 90), fps=2)')
            assert subprocess.run([sys.executable, write(script, small)], check=False).returncode == 0, text
        elif language == "console":
            for line in text.splitlines():
                small = (
                    ["--size", "160x90", "--fps", 2]
                    if ".mp4" in line
                    else ["--size", "640x360"]
                    if ".png" in line
                    else []
                )
                small += ["--jobs", 1] * line.startswith("evenhand compare")
                result = CliRunner().invoke(app, [*shlex.split(line)[1:], *map(str, small)], catch_exceptions=False)
                assert result.exit_code == 0, line
        elif language == "toml":
            assert evenhand.run(write("level.toml", text), "neediest-first").ended == "delivered-all"
        elif text.startswith("participant,"):
            write("splits.csv", text)
        else:
            assert len(evenhand.run("3-receivers", write("plan.csv", text)).deliveries) == text.count("\n") - 1


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)
def test_the_links_lead_somewhere(page):
    for path, anchor in re.findall(r"\]\((?!https:)([^)#]*)#?([^)]*)\)", page.read_text(encoding="utf-8")):
        target = page.parent / path if path else page
        assert target.exists(), path
        headings = re.findall(r"^#+ (.*)", target.read_text(encoding="utf-8"), re.MULTILINE) if anchor else []
        assert not anchor or anchor in [re.sub(r"[^\w -]", "", h.lower()).replace(" ", "-") for h in headings], anchor


def test_the_tutorials_second_strategy_closes_the_gap_that_its_first_leaves(write):
    first, second = (text for language, text in examples(ROOT / "docs/tutorial.md") if language == "python")
    optimum = evenhand.best("three-groups", "min")["min"]
    gaps = [optimum - evenhand.score(evenhand.run("three-groups", write("mine.py", s)))["min"] for s in (first, second)]
    assert gaps[0] > 0.05 and gaps[1] < 0.01
