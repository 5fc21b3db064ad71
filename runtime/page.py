"""dist/index.html: the whole game in one file, under a policy that forbids the network."""

import base64
import hashlib
import json
from html import escape

from playproof.contracts.definition import Definition
from playproof.contracts.verdict import Recording

_NOTICES = """This game includes LittleJS and ZzFX, Copyright (c) Frank Force, and Fluent Emoji, Copyright (c) Microsoft
Corporation, each under the MIT License:

Permission is hereby granted, free of charge, to any person obtaining a copy of this software and associated
documentation files (the "Software"), to deal in the Software without restriction, including without limitation the
rights to use, copy, modify, merge, publish, distribute, sublicense, and/or sell copies of the Software, and to permit
persons to whom the Software is furnished to do so, subject to the following conditions:

The above copyright notice and this permission notice shall be included in all copies or substantial portions of the
Software.

THE SOFTWARE IS PROVIDED "AS IS", WITHOUT WARRANTY OF ANY KIND, EXPRESS OR IMPLIED, INCLUDING BUT NOT LIMITED TO THE
WARRANTIES OF MERCHANTABILITY, FITNESS FOR A PARTICULAR PURPOSE AND NONINFRINGEMENT. IN NO EVENT SHALL THE AUTHORS OR
COPYRIGHT HOLDERS BE LIABLE FOR ANY CLAIM, DAMAGES OR OTHER LIABILITY, WHETHER IN AN ACTION OF CONTRACT, TORT OR
OTHERWISE, ARISING FROM, OUT OF OR IN CONNECTION WITH THE SOFTWARE OR THE USE OR OTHER DEALINGS IN THE SOFTWARE."""


def page(definition: Definition, bundle: str, watch: Recording | None = None) -> str:
    """With `watch`, the page plays that recording by itself."""
    if watch:
        recording = json.dumps(json.dumps(watch.model_dump(), separators=(",", ":"))).replace("<", r"\x3C")
        bundle += f"{{const {{app}}=__GameBundle;app.ready.then(()=>app.watch(JSON.parse({recording})))}}"
    # esbuild escapes "</script", but "<!--" in a string also changes where a browser ends the script.
    script = "\n" + bundle.replace("<!--", r"\x3C!--")
    script_hash = base64.b64encode(hashlib.sha256(script.encode()).digest()).decode()
    return _document(definition, f"'sha256-{script_hash}'", f"<script>{script}</script>")


def loading_page(definition: Definition, bundle_file: str) -> str:
    """For a bundle that lies beside it."""
    return _document(definition, "'self' file:", f'<script src="{bundle_file}"></script>')


def _document(definition: Definition, allowed: str, script: str) -> str:
    policy = (
        f"default-src 'none'; script-src {allowed}; style-src 'unsafe-inline'; img-src data:; "
        "base-uri 'none'; form-action 'none'"
    )
    return f"""<!doctype html>
<html lang="{escape(definition.language)}">
<head>
<meta charset="utf-8">
<meta http-equiv="Content-Security-Policy" content="{policy}">
<meta name="viewport" content="width=device-width, initial-scale=1">
<link rel="icon" href="data:,">
<title>{escape(" ".join(definition.title.split()))}</title>
<!--
{_NOTICES}
-->
</head>
<body>
{script}
</body>
</html>
"""


def bundle_line(html: str) -> int:
    """The line of the page, from 0, on which the bundle starts."""
    return html.count("\n", 0, html.index("<script>")) + 1
