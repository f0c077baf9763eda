"""Real scrapyd nodes on loopback, and the egg that scrapyd-deploy builds."""

import shutil
import subprocess
import sys
import sysconfig
import venv
from contextlib import suppress
from pathlib import Path

import httpx
import psutil

from eventcrawl.runner.liveness import kill_tree
from tests.support.cli import ROOT
from tests.support.postgres import free_port
from tests.support.waiting import wait_until

DEPLOY = Path(sys.executable).with_name("scrapyd-deploy")
SOURCES = ("eventcrawl", "recipes", "pyproject.toml", "setup.py", "scrapy.cfg", "README.md")


def build_egg(folder):
    """Build the egg in a copy of the project."""
    for name in SOURCES:
        if (ROOT / name).is_dir():
            shutil.copytree(ROOT / name, folder / name, ignore=shutil.ignore_patterns("*.pyc"))
        else:
            shutil.copy(ROOT / name, folder)
    _run([DEPLOY, "--debug", "--build-egg", "eventcrawl.egg"], folder)
    return folder / "eventcrawl.egg"


class Scrapyd:
    """A node in `folder`, whose jobs get `env`.

    It uses deploy/scrapyd.conf and the installed package, and so takes jobs with no egg. A `stock`
    node has scrapyd's own configuration, and a Python with the dependencies but no eventcrawl.
    """

    def __init__(self, folder, env, *, stock=False):
        self.folder = Path(folder)
        self.folder.mkdir(parents=True, exist_ok=True)
        port = free_port()
        self.url = f"http://127.0.0.1:{port}"
        self.env = env | {"SCRAPYD_BIND_ADDRESS": "127.0.0.1", "SCRAPYD_HTTP_PORT": str(port)}
        self.env.pop("SCRAPY_SETTINGS_MODULE", None)
        user = env.get("SCRAPYD_USERNAME")
        auth = user and (user, env["SCRAPYD_PASSWORD"])
        self.client = httpx.Client(base_url=self.url, auth=auth, trust_env=False, timeout=120)
        self.python = self._bare_python() if stock else sys.executable
        if stock:
            conf = "[scrapyd]\npoll_interval = 0.2\nitems_dir = items\n"
            (self.folder / "scrapyd.conf").write_text(conf)
        else:
            shutil.copy(ROOT / "deploy/scrapyd.conf", self.folder)

    def __enter__(self):
        with (self.folder / "scrapyd.log").open("a") as log:
            command = [self.python, "-m", "scrapyd", "--pidfile="]
            self.process = subprocess.Popen(
                command, cwd=self.folder, env=self.env, stdout=log, stderr=log
            )
        wait_until(self._answers)
        return self

    def __exit__(self, *_):
        self.kill()
        self.client.close()

    def kill(self):
        """End the node and its jobs as a power cut would."""
        if self.process.poll() is None:
            kill_tree(psutil.Process(self.process.pid))
            self.process.wait()

    def deploy(self, egg):
        (self.folder / "deployer").mkdir(exist_ok=True)
        target = f"[deploy]\nurl = {self.url}/\nproject = eventcrawl\n"
        if user := self.env.get("SCRAPYD_USERNAME"):
            target += f"username = {user}\npassword = {self.env['SCRAPYD_PASSWORD']}\n"
        (self.folder / "deployer/scrapy.cfg").write_text(target)
        said = _run([DEPLOY, "--egg", egg], self.folder / "deployer")
        assert '"status": "ok"' in said, said

    def schedule(self, **form):
        return self.client.post("schedule.json", data={"project": "eventcrawl"} | form).json()

    def jobs(self, state):
        """The jobs that are `pending`, `running` or `finished`."""
        return self.client.get("listjobs.json").json()[state]

    def finish(self, reply):
        """Wait for the job that `schedule` started, and return the path of its feed."""
        assert reply["status"] == "ok", reply
        wait_until(lambda: any(job["id"] == reply["jobid"] for job in self.jobs("finished")))
        return next(self.folder.glob(f"items/eventcrawl/*/{reply['jobid']}.jl"), None)

    def _answers(self):
        assert self.process.poll() is None, (self.folder / "scrapyd.log").read_text()
        with suppress(httpx.TransportError):
            return self.client.get("daemonstatus.json").is_success

    def _bare_python(self):
        """A folder named in a .pth file is on the path, but its own editable installs are not."""
        home = self.folder / "python"
        venv.create(home, symlinks=True)
        packages = next(home.glob("lib/*/site-packages"))
        (packages / "dependencies.pth").write_text(sysconfig.get_path("purelib"))
        return home / "bin/python"


def _run(command, folder):
    result = subprocess.run(command, cwd=folder, capture_output=True, text=True)
    assert result.returncode == 0, result.stdout + result.stderr
    return result.stdout
