"""The package as users get it: built, and installed away from the checkout."""

import shlex
import shutil
import subprocess
import sys
import sysconfig
from pathlib import Path

import pytest

ROOT = Path(__file__).parents[2]
UV = Path(sys.executable).with_name("uv")


def sh(*words, cwd):
    result = subprocess.run(list(map(str, words)), cwd=cwd, capture_output=True, text=True)
    assert result.returncode == 0, result.stderr
    return result.stdout


@pytest.mark.parametrize("route", ["wheel", "git"])
def test_only_arena_is_installed_and_it_plays(tmp_path, route):
    source, site = tmp_path / "source", tmp_path / "site"
    skipped = shutil.ignore_patterns(".*", "runs", "build", "dist", "*.egg-info", "__pycache__")
    shutil.copytree(ROOT, source, symlinks=True, ignore=skipped)
    if route == "wheel":
        sh(UV, "build", "--out-dir", tmp_path / "dist", cwd=source)
        (requirement,) = (tmp_path / "dist").glob("*.whl")
    else:
        git = shlex.split("git -c user.name=test -c user.email=test@example.com -c commit.gpgsign=false")
        for words in (["init"], ["add", "."], ["commit", "-m", "Everything"]):
            sh(*git, *words, cwd=source)
        requirement = f"git+{source.as_uri()}"
    install = [UV, "pip", "install", "--python", sys.executable, "--no-deps", "--target", site]
    sh(*install, requirement, cwd=tmp_path)
    shutil.rmtree(source)
    installed = {path.name for path in site.iterdir() if not path.name.endswith((".dist-info", ".lock"))}
    assert installed == {"arena", "bin"}

    demo = (site / "arena/tournaments/config/presets/demo.toml").read_text()
    (tmp_path / "short.toml").write_text(f"{demo}\n[options.football-league]\nseasons = 1\n")
    # -S leaves out the checkout's editable install. The dependencies are borrowed from beside it.
    folders = [str(site), sysconfig.get_path("purelib")]
    script = f"import sys; sys.path[1:1] = {folders}; import arena.__main__"
    assert "heuristic" in sh(
        sys.executable, "-S", "-c", script, "run", "short.toml", "--backend", "local", cwd=tmp_path
    )
