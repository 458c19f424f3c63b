"""The pictures that a problem's author contributes: files under `docs/`, or attachments."""

import base64
import hashlib
import re
from typing import Any
from urllib.parse import unquote

from editorial import limits
from editorial.findings import Refused
from editorial.project import Project
from editorial.read.latex import plain_latex
from editorial.read.nodes import Maths, Node, Text
from editorial.read.source import own_file

ATTACHED = "attachment:"
KINDS = {
    ".png": "image/png",
    ".jpg": "image/jpeg",
    ".jpeg": "image/jpeg",
    ".gif": "image/gif",
    ".webp": "image/webp",
    ".svg": "image/svg+xml",
}
# Jupyter keeps a pasted picture beside the cell's text, and Colab keeps it in the text.
_PASTED = re.compile(
    r"""(?<=[("'<])(?:attachment:(?P<name>[^)"'>\n]*[^)"'>\s])
      | data:(?P<kind>image/[\w+]+);base64,(?P<data>[\w+/=]+))""",
    re.VERBOSE,
)


def read_picture(project: Project, path: str) -> bytes:
    """The file up to just past the limit. If it cannot be read, the checks name the link to it."""
    try:
        with own_file(project, path).open("rb") as file:
            return file.read(limits.PICTURE_BYTES + 1)
    except (OSError, ValueError, Refused):
        return b""


def detach(text: str, attachments: dict[str, Any], found: dict[str, bytes]) -> str:
    """A cell's text, with each pasted picture put in `found` under a name made of its content."""

    def renamed(match: re.Match[str]) -> str:
        pasted = {match["kind"]: match["data"]}
        if name := match["name"]:
            pasted = attachments.get(name) or attachments.get(unquote(name), {})
        for kind, data in pasted.items():
            ending = next((end for end in KINDS if KINDS[end] == kind), "")
            text = "".join(data)
            try:
                content = text.encode() if "<" in text else base64.b64decode(text)
            except ValueError:
                break
            target = f"{ATTACHED}{hashlib.sha256(content).hexdigest()[:12]}{ending}"
            found[target] = content
            return target
        return match[0]

    return _PASTED.sub(renamed, text)


def alt_text(nodes: list[Node]) -> str:
    return " ".join("".join(map(_plain, nodes)).split())


def _plain(node: Node) -> str:
    if isinstance(node, Maths):
        return plain_latex(node)
    return node.text if isinstance(node, Text) else "".join(map(_plain, node.children))
