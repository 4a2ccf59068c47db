"""Usage: qualified_calls.py INCLUDE_FOLDER

Passes if no template of Suri's calls one of its functions unqualified. Such a call also looks in the namespaces of its
arguments' types, where a user's function of that name would be taken, or clash.
"""

import re
import shutil
import subprocess
import sys
import tempfile
from pathlib import Path

HEADERS = ["suri", "algorithm", "cooperative", "random", "report", "rtc", "kernel/tree/grid_tree"]
MATCHER = (
    "match callExpr(callee(unresolvedLookupExpr(hasAnyDeclaration("
    'namedDecl(hasDeclContext(namespaceDecl()), matchesName("^::suri::{}[a-z][A-Za-z0-9_]*$")))).bind("call")))'
)


def unqualified_calls(include, namespace):
    with tempfile.TemporaryDirectory() as folder:
        source = Path(folder, "all.cpp")
        source.write_text("".join(f"#include <suri/{header}.hpp>\n" for header in HEADERS))
        query = ["clang-query-19", "-c", "set bind-root false", "-c", MATCHER.format(namespace), source]
        flags = ["--", "-std=c++20", f"-I{include}"]
        output = subprocess.run(query + flags, check=True, capture_output=True, text=True).stdout
    places = set(re.findall(r'^(\S+):(\d+):(\d+): note: "call" binds here', output, re.MULTILINE))
    assert places, "clang-query found no call at all"
    for path, line, column in sorted(places):
        text = Path(path).read_text().split("\n")[int(line) - 1][int(column) - 1 :]
        if re.match(r"[a-z]\w*[(<]", text):
            yield path, int(line), int(column)


if __name__ == "__main__":
    if shutil.which("clang-query-19") is None:
        print("clang-query-19 is not installed")
        sys.exit(77)
    found = [place for namespace in ("", "detail::") for place in unqualified_calls(sys.argv[1], namespace)]
    for place in found:
        print("{}:{}:{}: qualify this call".format(*place))
    sys.exit(1 if found else 0)
