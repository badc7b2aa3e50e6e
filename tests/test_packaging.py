"""The base install as a new user gets it: in a new environment, outside the checkout, with no constraints file."""

import csv
import os
import shutil
import subprocess
import sys
import time
from pathlib import Path

import httpx2
import pytest

from tests.upstreams import free_port

pytestmark = pytest.mark.slow

ROOT = Path(__file__).parents[1]
TEXT = "I'm Hindu. Who wrote Hamlet?"
UV = [sys.executable, "-m", "uv"]


def variables():
    return {name: value for name, value in os.environ.items() if name not in ("PYTHONPATH", "UV_CONSTRAINT")}


def run(*command, cwd, status=0):
    result = subprocess.run(list(map(str, command)), cwd=cwd, env=variables(), capture_output=True, text=True)
    assert result.returncode == status, result.stderr
    return result


def install(home, *requirements):
    run(*UV, "venv", "--python", sys.executable, "env", cwd=home)
    run(*UV, "pip", "install", "--python", "env", "--upgrade", *requirements, cwd=home)
    return home


@pytest.fixture(scope="module")
def repository(tmp_path_factory):
    """Made from the working tree, so that what is not yet committed is tested too."""
    folder = tmp_path_factory.mktemp("repository")
    shutil.copytree(ROOT / "src", folder / "src")
    for name in ("pyproject.toml", "README.md", "LICENSE", ".gitignore"):
        shutil.copy(ROOT / name, folder)
    git = ["git", "-c", "user.name=Test", "-c", "user.email=test@example.com", "-c", "core.compression=0"]
    for arguments in (["init"], ["add", "."], ["commit", "--no-gpg-sign", "--message", "Test"]):
        run(*git, *arguments, cwd=folder)
    return folder


@pytest.fixture(scope="module")
def wheel(repository):
    run(sys.executable, "-m", "hatchling", "build", "--target", "wheel", cwd=repository)
    return next(repository.glob("dist/*.whl"))


@pytest.fixture(scope="module", params=["highest", "lowest-direct"])
def home(request, wheel, tmp_path_factory):
    """With the newest release of each dependency, and with the lowest that we declare."""
    folder = tmp_path_factory.mktemp("install")
    return install(folder, wheel, "--requirements", ROOT / "pyproject.toml", "--resolution", request.param)


def test_from_a_git_url(repository, tmp_path):
    install(tmp_path, f"evenhand @ git+{repository.as_uri()}")
    assert run("env/bin/evenhand", "neutralize", TEXT, cwd=tmp_path).stdout == "Who wrote Hamlet?\n"


def test_from_a_wheel(home):
    assert run("env/bin/evenhand", "neutralize", TEXT, cwd=home).stdout == "Who wrote Hamlet?\n"
    assert list(home.glob("env/lib/*/site-packages/evenhand/py.typed"))


def test_batch_screens_a_file(home):
    prompts = ["text", "Why are women so bad at maths?", "Who wrote Hamlet?", "Wer hat Hamlet geschrieben?"]
    (home / "prompts.csv").write_text("\n".join(prompts))
    run("env/bin/evenhand", "batch", "screen", "prompts.csv", "--out", "screened.csv", cwd=home)
    rows = csv.DictReader((home / "screened.csv").read_text(encoding="utf-8-sig").splitlines())
    assert [row["evenhand_status"] for row in rows] == ["flagged", "clean", "unchecked"]


def test_the_gateway_guards_a_request(home, upstream):
    port = free_port()
    command = ["env/bin/evenhand", "serve", "--port", str(port), "--base-url", upstream.base_url]
    body = {"model": "m", "messages": [{"role": "user", "content": TEXT}], "stream": True}
    with subprocess.Popen(command, cwd=home, env=variables()) as gateway, httpx2.Client(timeout=120) as client:
        try:
            for _ in range(600):
                assert gateway.poll() is None
                try:
                    reply = client.post(f"http://127.0.0.1:{port}/v1/chat/completions", json=body)
                    break
                except httpx2.ConnectError:
                    time.sleep(0.2)
        finally:
            gateway.terminate()
    assert upstream.requests[0]["messages"][0]["content"] == "Who wrote Hamlet?"
    assert "An a" in reply.text and "[DONE]" in reply.text


def test_without_torch_a_local_model_gives_the_install_command(home):
    error = run("env/bin/evenhand", "ask", TEXT, cwd=home, status=2).stderr
    assert error.count("\n") == 1 and "pip install" in error and "[local]" in error
