"""Usage: manual.py CHECKOUT

Passes if each piece of C++ in the README and the manual stands in a file that the tests compile, whatever its spacing
and comments, and each link leads somewhere. A blank line or a line `// ...` ends a piece.
"""

import re
import sys
from pathlib import Path

ROOT = Path(sys.argv[1])
PAGES = [ROOT / "README.md", ROOT / "CHANGELOG.md", *sorted(ROOT.glob("docs/*.md"))]


def squeezed(code):
    return re.sub(r"//.*|/\*.*?\*/|\s+", "", code)


def anchors(page):
    headings = re.findall(r"^#+ (.*)", page.read_text(), re.MULTILINE)
    return {re.sub(r"[^\w -]", "", heading.lower()).replace(" ", "-") for heading in headings}


def uncompiled(text, sources):
    for block in re.findall(r"^ *```(?:cpp|c)\n(.*?)^ *```", text, re.MULTILINE | re.DOTALL):
        for piece in re.split(r"\n *(?:// \.\.\.)?\n", block):
            if not any(squeezed(piece) in source for source in sources):
                yield f"no compiled file holds this:\n{piece}"


def dead_links(page, text):
    prose = re.sub(r"```.*?```|`[^`\n]*`", "", text, flags=re.DOTALL)
    for path, anchor in re.findall(r"\]\((?!https?:)([^)#]*)#?([^)]*)\)", prose):
        target = page.parent / path if path else page
        if not target.exists() or (anchor and anchor not in anchors(target)):
            yield f"this link leads nowhere: {path}#{anchor}"


def main():
    patterns = ["example/**/*.[ch]pp", "example/**/*.cu", "test/**/*.[ch]pp", "benchmarks/compile/first_program.cpp"]
    files = [file for pattern in patterns for file in ROOT.glob(pattern)]
    sources = [squeezed(file.read_text()) for file in files if "compile_error" not in file.parts]
    problems = []
    for page in PAGES:
        text = page.read_text()
        problems += [f"{page.name}: {problem}" for problem in (*uncompiled(text, sources), *dead_links(page, text))]
    print(*problems, sep="\n")
    return 1 if problems else 0


sys.exit(main())
