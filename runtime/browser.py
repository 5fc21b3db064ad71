"""Finding, installing and starting Chromium."""

import os
import shutil
import subprocess
import sys

from playwright.async_api import Browser, Playwright
from playwright.async_api import Error as PlaywrightError

from playproof.contracts.errors import Blocked

# The headless shell is two to three times as fast as the full browser. None stands for Playwright's own.
_CANDIDATES = ("chromium-headless-shell", None, "chromium", "chromium-browser", "google-chrome")
_DEBIAN_PACKAGES = (
    "chromium-headless-shell",
    "chromium-sandbox",
    "fonts-dejavu-core",
    "fonts-wqy-microhei",
    "fonts-noto-color-emoji",
)
_ARGUMENTS = (
    "--disable-background-networking",
    "--disable-quic",
    "--host-resolver-rules=MAP * ~NOTFOUND",
    "--disable-gpu",
    # A page lives for a second, so V8's top compiler, and inlining, cost more than they save.
    "--js-flags=--max-old-space-size=1536 --no-turbofan --no-maglev-inlining",
)


def is_root() -> bool:
    return hasattr(os, "geteuid") and os.geteuid() == 0


async def launch(playwright: Playwright, executable: str | None) -> Browser:
    """Chromium's sandbox is on, except for root, as whom Chromium will not start with it."""
    for name in [executable] if executable else _CANDIDATES:
        path = shutil.which(name) if name else None
        if name and not path:
            continue
        try:
            return await playwright.chromium.launch(
                executable_path=path, args=_ARGUMENTS, chromium_sandbox=not is_root(), handle_sigint=False
            )
        except PlaywrightError as error:
            if "Executable doesn't exist" in error.message:
                continue
            if "sandbox" in error.message.lower().replace("--no-sandbox", ""):
                cure = "install your system's chromium-sandbox package, or allow unprivileged user namespaces"
                raise Blocked("no_sandbox", f"Chromium could not start its sandbox: {cure}.") from None
            cause = error.message.splitlines()[0]
            raise Blocked("browser_failed", f"Chromium did not start ({cause}): run `playproof setup`.") from None
    if executable:
        raise Blocked("no_browser", f"There is no browser at {executable}: correct or unset PLAYPROOF_BROWSER.")
    raise Blocked("no_browser", "No Chromium was found: run `playproof setup`, or set PLAYPROOF_BROWSER to its path.")


def install() -> None:
    """Uses Debian's packages as root. Anyone else gets Playwright's build, which touches only their own cache."""

    def run(*command: str) -> bool:
        quiet = os.environ | {"DEBIAN_FRONTEND": "noninteractive"}
        return subprocess.run(command, stdout=sys.__stderr__, env=quiet, check=False).returncode == 0

    print("Installing Chromium (once) ...", file=sys.stderr)
    apt = is_root() and shutil.which("apt-get") and run("apt-get", "update", "-qq")
    if not (apt and run("apt-get", "install", "-y", "-qq", "--no-install-recommends", *_DEBIAN_PACKAGES)):
        run(sys.executable, "-m", "playwright", "install", *(["--with-deps"] if apt else []), "chromium-headless-shell")
