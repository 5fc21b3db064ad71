"""The web studio's page, bundled as the service starts."""

from pathlib import Path
from tempfile import TemporaryDirectory

from fastapi import APIRouter, Response

from playproof.contracts.errors import Blocked
from playproof.runtime.toolchain import esbuild, packages

WEB = Path(__file__).parent / "web"
_POLICY = (
    "default-src 'none'; script-src 'self'; style-src 'self'; img-src 'self' data:; connect-src 'self'; "
    "frame-src 'self'; base-uri 'none'; form-action 'none'; frame-ancestors 'none'"
)
_TYPES = {"index.html": "text/html", "app.js": "text/javascript", "app.css": "text/css"}


def _files() -> dict[str, bytes]:
    with TemporaryDirectory() as scratch:
        folder = Path(scratch)
        for path in WEB.iterdir():
            (folder / path.name).write_bytes(path.read_bytes())
        flags = ("--bundle", "--minify", "--target=es2022", "--jsx=automatic", "--jsx-import-source=preact")
        done = esbuild(
            "app.tsx", *flags, "--tsconfig-raw={}", "--outdir=.", "--allow-overwrite", cwd=folder, modules=packages()
        )
        if done.returncode:
            raise Blocked("page_failed", f"The web studio could not be bundled: {done.stderr[:500]}")
        return {name: (folder / name).read_bytes() for name in _TYPES}


def page_routes() -> APIRouter:
    router, headers = (
        APIRouter(include_in_schema=False),
        {"Content-Security-Policy": _POLICY, "Cache-Control": "no-cache"},
    )

    def add(name: str, content: bytes) -> None:
        @router.get("/" + name.removesuffix("index.html"))
        async def file() -> Response:
            return Response(content, media_type=_TYPES[name], headers=headers)

    for name, content in _files().items():
        add(name, content)
    return router
