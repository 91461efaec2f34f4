"""The package, installed away from the checkout. Its dependencies are borrowed from this environment."""

import ast
import re
import shutil
import subprocess
import sys
import sysconfig
import tomllib
import venv
from importlib import metadata

import pytest
from packaging.requirements import Requirement
from packaging.utils import canonicalize_name

from games.engine import verify_record
from punksite.launcher.folder import CHECKOUT
from punksite.layers import APPS
from tests.faults.players import Player, open_table, play_out
from tests.sites import Site

PROJECT = tomllib.loads((CHECKOUT / "pyproject.toml").read_text())
_OFFLINE = ("--quiet", "--no-deps", "--no-build-isolation", "--no-index", "--no-cache-dir")


def _run(*command, **options):
    subprocess.run(list(map(str, command)), check=True, **options)


def _files(root):
    paths = (path for package in APPS for path in (root / package).rglob("*") if path.is_file())
    return {path.relative_to(root) for path in paths if "__pycache__" not in path.parts}


def _install(what, folder):
    venv.create(folder, symlinks=True)
    (packages,) = folder.glob("lib/python*/site-packages")
    (packages / "borrowed.pth").write_text(sysconfig.get_path("purelib"))
    _run(folder / "bin/python", "-m", "pip", "install", *_OFFLINE, what)
    return packages


@pytest.fixture
def source(tmp_path):
    source = tmp_path / "source"
    for package in APPS:
        shutil.copytree(CHECKOUT / package, source / package, ignore=shutil.ignore_patterns("__pycache__"))
    for name in ("pyproject.toml", "hatch_build.py", "README.md", ".gitignore"):
        shutil.copy(CHECKOUT / name, source)
    return source


@pytest.mark.skipif(not shutil.which("git"), reason="needs git")
def test_a_git_url_installs_every_file(source, tmp_path):
    git = ("git", "-c", "user.name=test", "-c", "user.email=test@example.org", "-c", "commit.gpgsign=false")
    for arguments in (["init", "--quiet"], ["add", "."], ["commit", "--quiet", "--message=test"]):
        _run(*git, *arguments, cwd=source)
    assert _files(_install(f"git+file://{source}", tmp_path / "venv")) == _files(source)
    _run(tmp_path / "venv/bin/punk", "duel", "--games", "1", "strong", "easy", cwd=tmp_path)


def test_a_wheel_serves_a_game_with_its_templates_static_files_translations_and_weights(source, tmp_path):
    _run(sys.executable, "-m", "pip", "wheel", *_OFFLINE, "--wheel-dir", tmp_path, source)
    (wheel,) = tmp_path.glob("punk-*.whl")
    assert _files(_install(wheel, tmp_path / "venv")) == _files(source)
    shutil.rmtree(source)
    with Site(tmp_path / "site", punk=[tmp_path / "venv/bin/punk"]) as site:
        account = site.sign_up()
        table = open_table([account], ["easy", "normal", "strong"])
        play_out([Player(account, table=table)])
        verify_record(account.get(f"tables/{table}/record/").json())
        page = account.get(f"{site.url}/tables/{table}/")
        assets = re.findall(r'"(/static/[^"]+)"', page.text)
        assert assets and {account.get(site.url + path).status_code for path in assets} == {200}
        assert "štih" in account.get(f"{site.url}/rules/", headers={"Accept-Language": "sr-Latn"}).text
        assert "checkout" in site.punk("test", check=False).stderr


def _pins(name):
    return dict(line.split("==") for line in (CHECKOUT / name).read_text().split() if "==" in line)


def test_the_pins_satisfy_pyproject_and_each_other():
    run_time, dev = _pins("requirements.txt"), _pins("requirements-dev.txt")
    assert run_time | dev == dev | run_time
    for wanted, pinned in (
        (PROJECT["project"]["dependencies"], run_time),
        (PROJECT["dependency-groups"]["dev"], dev),
    ):
        for requirement in map(Requirement, wanted):
            assert pinned[canonicalize_name(requirement.name)] in requirement.specifier


def test_the_site_imports_only_what_a_plain_install_has():
    pinned = _pins("requirements.txt")
    allowed = {*APPS, *sys.stdlib_module_names}
    for module, owners in metadata.packages_distributions().items():
        if any(canonicalize_name(owner) in pinned for owner in owners):
            allowed.add(module)
    strays = set()
    # A management command is loaded only when it is run, so a developer's may use a developer's package.
    for path in (path for path in _files(CHECKOUT) if path.suffix == ".py" and "commands" not in path.parts):
        for node in ast.parse((CHECKOUT / path).read_bytes()).body:
            if isinstance(node, ast.Import | ast.ImportFrom):
                names = [node.module] if isinstance(node, ast.ImportFrom) else [a.name for a in node.names]
                strays |= {(str(path), name) for name in names if name.partition(".")[0] not in allowed}
    # The environment alone needs the `rl` extra, and says so when it is missing.
    assert strays == {("games/environment/parallel.py", name) for name in ("gymnasium", "pettingzoo")}
