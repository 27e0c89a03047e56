"""The manual's examples run, and its links lead somewhere."""

import re
import shlex
import subprocess
import sys
from pathlib import Path

import pytest

ROOT = Path(__file__).parent.parent
PAGES = [*ROOT.glob("*.md"), *ROOT.glob("docs/*.md")]


def blocks(language, pages=PAGES):
    fence = re.compile(f"```{language}\n(.*?)```", re.S)
    return [block for page in pages for block in fence.findall(page.read_text("utf-8"))]


@pytest.mark.parametrize("block", blocks("console"), ids=lambda block: block[2:30])
def test_a_command_shown_with_its_output_runs(cli, block):
    command, _, shown = block.partition("\n")
    result = cli(*shlex.split(command)[2:])
    assert (result.status, bool(result.out)) == (0, True)
    if "--seed" not in command:  # A seed's text can differ between kinds of processor.
        assert result.out == shown


@pytest.mark.parametrize("block", [b for b in blocks("toml") if "[project" not in b])
def test_a_config_example_is_accepted(cli, tmp_path, block):
    (tmp_path / "config.toml").write_text(block, "utf-8")
    assert cli("history").status == 0


def test_the_library_example_runs_without_discord_tensorflow_or_dask(poem_file, tmp_path, data_dir):
    poem_file.rename("poems.txt")
    heavy = "import sys; assert not {'discord', 'tensorflow', 'distributed'} & set(sys.modules)"
    script = "\n".join([*blocks("python", [ROOT / "docs/library.md"]), heavy])
    finished = subprocess.run([sys.executable, "-c", script], capture_output=True, text=True)
    assert (finished.returncode, finished.stderr) == (0, "")
    assert "春" in finished.stdout and (tmp_path / "my-model/manifest.json").exists()
    assert not data_dir.exists()


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)
def test_links_lead_to_files_and_headings(page):
    for target, anchor in re.findall(r"\]\((?!http)([^)#]*)#?([^)]*)\)", page.read_text("utf-8")):
        path = page.parent / target if target else page
        assert path.exists(), target
        if anchor:
            headings = re.findall("^#+ (.*)", path.read_text("utf-8"), re.M)
            assert anchor in [re.sub(r"[^\w -]", "", h).lower().replace(" ", "-") for h in headings]
