import os
import re
import shutil
import subprocess
import sys
import sysconfig

import pytest

from tests.support.cli import ROOT, read_lines

# What the image installs from, so that a file which the Dockerfile forgets fails here.
SOURCES = " ".join(
    re.findall(r"^COPY (.*) /src/", (ROOT / "deploy" / "Dockerfile").read_text(), re.M)
).split()


def run(*command, **options):
    result = subprocess.run(list(map(str, command)), capture_output=True, text=True, **options)
    assert result.returncode == 0, result.stdout + result.stderr
    return result.stdout


@pytest.mark.parametrize("way", ["wheel", "git"])
def test_an_installed_copy_works_from_any_folder(cli, tmp_path_factory, way):
    source, target = tmp_path_factory.mktemp("source"), tmp_path_factory.mktemp("installed")
    for name in SOURCES:
        copy = shutil.copytree if (ROOT / name).is_dir() else shutil.copy
        copy(ROOT / name, source / name)
    if way == "wheel":
        run(sys.executable, "-m", "build", "--no-isolation", source)  # by way of the sdist
        requirement = next((source / "dist").glob("*.whl"))
    else:
        git = ("git", "-C", source, "-c", "user.name=Test", "-c", "user.email=test@example.invalid")
        shutil.copy(ROOT / ".gitignore", source)
        for command in (("init",), ("add", "."), ("commit", "-m", "Synthetic")):
            run(*git, *command)
        requirement = f"git+{source.as_uri()}"
    offline = ("--no-deps", "--no-index", "--no-build-isolation", "--no-compile")
    run(sys.executable, "-m", "pip", "install", *offline, "--target", target, requirement)

    shipped = {path.relative_to(target) for path in target.glob("eventcrawl/**/*")}
    assert {
        path.relative_to(ROOT) for path in ROOT.glob("eventcrawl/**/*.*") if path.suffix != ".pyc"
    } <= shipped
    # -S keeps out the checkout's editable install, and PYTHONPATH lends the dependencies.
    env = cli.env | {"PYTHONPATH": os.pathsep.join((str(target), sysconfig.get_path("purelib")))}
    crawl = (
        "crawl",
        "recipe",
        "-a",
        "name=ra",
        "-a",
        f"replay={ROOT / 'fixtures/ra'}",
        "-O",
        "out.jsonl",
    )
    run(sys.executable, "-S", target / "bin/eventcrawl", *crawl, cwd=cli.folder, env=env)
    assert len(read_lines(cli.folder / "out.jsonl")) == 5
    platforms = {path.relative_to(ROOT) for path in ROOT.glob("recipes/_platforms/*/*")}
    assert platforms and {"eventcrawl" / path for path in platforms} <= shipped
