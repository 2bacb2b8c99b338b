"""Binder links, for wherever the repository has been published."""

import re
import subprocess
from urllib.parse import quote, urlsplit

from . import WORKING_FOLDER
from .lessons import lesson_paths

EXAMPLE = "pendulum-lab links https://github.com/OWNER/REPOSITORY"


def binder_links(address: str | None, ref: str = "HEAD") -> dict[str, str]:
    """A link for each lesson. With no address, the git remote of the current folder is used."""
    repository = _binder_name(_git_remote() if address is None else address)
    start = f"https://mybinder.org/v2/{repository}/{quote(ref, safe='')}"
    return {
        path.stem: f"{start}?urlpath=lab/tree/{WORKING_FOLDER}/{path.name}"
        for path in lesson_paths()
    }


def _git_remote() -> str:
    def git(*words: str) -> str:
        done = subprocess.run(["git", "remote", *words], capture_output=True, text=True, check=True)
        return done.stdout.strip()

    try:
        remotes = git().split()
        return git("get-url", "--", "origin" if "origin" in remotes else remotes[0])
    except (OSError, subprocess.CalledProcessError, IndexError):
        raise ValueError(f"this folder has no git remote; give the address: {EXAMPLE}") from None


def _binder_name(address: str) -> str:
    """The repository as Binder spells it. Any user name or token in the address is dropped."""
    address = address.strip()
    if "://" not in address:  # git@host:owner/name, or host/owner/name
        address = "ssh://" + re.sub(r"^([^/:]+):", r"\1/", address)
    parts = urlsplit(address)
    host = (parts.hostname or "").removeprefix("www.")
    steps = parts.path.split("/-/")[0].strip("/").split("/")
    if host == "github.com":
        steps = steps[:2]  # the address of a page inside the repository will do
    path = "/".join(steps).removesuffix(".git")
    is_public = parts.scheme in ("https", "http", "ssh", "git") and re.fullmatch(
        r"\w[\w.-]*\.\w+", host
    )
    if not is_public or not re.fullmatch(r"[\w.~-]+(/[\w.~-]+)+", path):
        raise ValueError(f"the repository's address must be a public one, as in: {EXAMPLE}")
    if host == "github.com":
        return f"gh/{quote(path)}"
    if host == "gitlab.com":
        return f"gl/{quote(path, safe='')}"
    is_web = parts.scheme.startswith("http")
    site = f"{parts.scheme}://{parts.netloc.rpartition('@')[2]}" if is_web else f"https://{host}"
    return "git/" + quote(f"{site}/{'/'.join(steps)}", safe="")
