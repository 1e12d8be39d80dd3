"""How ./dev looks after its environments. A small script stands in for micromamba."""

import os
import shutil
import subprocess
from pathlib import Path

import pytest

pytestmark = pytest.mark.skipif(os.name != "posix", reason="./dev is a bash script")

ROOT = Path(__file__).parents[2]
MAKER = """#!/bin/sh
echo "$*" >> "$HOME/calls"
mkdir -p "$4/bin"
test ! -e "$HOME/interrupt"
"""


class Checkout:
    def __init__(self, home):
        self.home = home
        self.environment = home / ".cache/freecad_mbd/envs/freecad-1.1"
        shutil.copy(ROOT / "dev", home)
        shutil.copytree(ROOT / "environments", home / "environments")
        (home / "bin").mkdir()
        for program in ("bash", "cat", "cmp", "cp", "dirname", "mkdir", "rm", "touch"):
            (home / "bin" / program).symlink_to(shutil.which(program))

    def install(self, tool):
        (self.home / "bin" / tool).write_text(MAKER)
        (self.home / "bin" / tool).chmod(0o755)

    def dev(self, *arguments):
        variables = {"HOME": str(self.home), "PATH": str(self.home / "bin")}
        return subprocess.run([self.home / "dev", *arguments], env=variables, capture_output=True, text=True)

    def creations_after_a_run(self):
        assert self.dev("run", "bash", "-c", "exit 7").returncode == 7
        return len((self.home / "calls").read_text().splitlines())


@pytest.fixture
def checkout(tmp_path):
    (tmp_path / "a home").mkdir()
    return Checkout(tmp_path / "a home")


@pytest.mark.parametrize("tool", ["micromamba", "mamba", "conda"])
def test_an_environment_is_made_once_and_again_when_its_recipe_changes(checkout, tool):
    checkout.install(tool)
    assert checkout.creations_after_a_run() == 1
    assert checkout.creations_after_a_run() == 1
    (checkout.environment / "old").touch()
    with open(checkout.home / "environments/freecad-1.1.yml", "a") as recipe:
        recipe.write("      - another\n")
    assert checkout.creations_after_a_run() == 2
    assert not (checkout.environment / "old").exists()


def test_an_interrupted_creation_is_made_again(checkout):
    checkout.install("micromamba")
    (checkout.home / "interrupt").touch()
    assert checkout.dev("run", "bash", "-c", "exit 0").returncode != 0
    (checkout.home / "interrupt").unlink()
    assert checkout.creations_after_a_run() == 2


def test_a_folder_that_is_someone_elses_is_never_removed(checkout):
    checkout.install("micromamba")
    (checkout.environment / "theirs").mkdir(parents=True)
    run = checkout.dev("run", "bash")
    assert run.returncode == 2
    assert "was not made by this script" in run.stderr
    assert (checkout.environment / "theirs").exists()


def test_without_a_package_manager_it_says_how_to_get_one(checkout):
    run = checkout.dev("demo")
    assert run.returncode == 2
    assert "Install micromamba" in run.stderr
