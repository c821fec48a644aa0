"""Makes the site from pages that are written to be read in the repository. From its root:

pip install . --group docs && sphinx-build -W -c docs/site . build/site
"""

import dataclasses
import enum
import importlib
import inspect
import re
import shutil
from pathlib import Path

from sphinx.pycode import ModuleAnalyzer
from sphinx.util import logging
from sphinx.util.inspect import DefaultValue, stringify_signature

import puyodice
from puyodice import puyo

HERE = Path(__file__).resolve().parent
ROOT = HERE.parents[1]
MODULES = [
    "puyodice.puyo",
    "puyodice.dice",
    "puyodice.fuzz",
    "puyodice.fuzz.strategies",
    "puyodice.judge",
    "puyodice.env",
    "puyodice.reference",
    "puyodice.capi",
    "puyodice",
]
LINK = re.compile(r"(?<!!)\[([^\[\]]*)\]\((?!\w+:)([^)#\s]+)\)")

project = "puyodice"
release = puyodice.__version__
extensions = ["myst_parser", "sphinx.ext.autodoc", "sphinx.ext.napoleon"]
root_doc = "README"
include_patterns = ["README*.md", "CHANGELOG.md", "docs/**"]
exclude_patterns = [".*", "build", "src"]
default_role = "code"
myst_heading_anchors = 4
smartquotes = False  # They would change options and strings.

add_module_names = False
autodoc_typehints = "none"  # It would list overloads, which hide the options. See `signature`.
maximum_signature_line_length = 88
toc_object_entries_show_parents = "hide"
# Every type in a signature must be defined here, or be another library's.
nitpicky = True
nitpick_ignore_regex = [
    (
        "py:.*",
        r"[a-z].*|Any|Callable|Executor|Iter\w+|Literal|PathLike|Self|Sequence|SupportsIndex",
    ),
    ("py:.*", r"ArrayLike|NDArray|AutoresetMode|SearchStrategy"),
]

html_theme = "furo"
html_title = f"{project} {release}"
html_copy_source = False
html_show_copyright = False


def write_reference(app):
    folder = ROOT / "docs" / "api"
    shutil.rmtree(folder, ignore_errors=True)
    folder.mkdir()
    pages = {name: reference_page(importlib.import_module(name)) for name in MODULES}
    pages["types"] = (HERE / "types.txt").read_text(encoding="utf-8")
    pages["index"] = (
        "API reference\n=============\n\n"
        "These are all the public names. Anything else may change.\n\n"
        ".. toctree::\n   :maxdepth: 1\n\n" + "".join(f"   {name}\n" for name in pages)
    )
    for name, text in pages.items():
        (folder / f"{name}.rst").write_text(text, encoding="utf-8")


def reference_page(module):
    title = module.__name__
    package, _, last = title.rpartition(".")
    statement = f"from {package} import {last}" if package else f"import {title}"
    parts = [f"{title}\n{'=' * len(title)}", f".. automodule:: {title}", f">>> {statement}"]
    # Functions first, then classes, then constants.
    for name in sorted(module.__all__, key=lambda n: (n.isupper(), n[0].isupper(), n)):
        value = getattr(module, name)
        doc = value.__doc__
        if inspect.isclass(value):
            inherited = "BaseException, tuple, str, Enum, Env, VectorEnv, object"
            # The signature lists the fields, with their types.
            fields = dataclasses.fields(value) if dataclasses.is_dataclass(value) else ()
            parts.append(
                f".. autoclass:: {name}\n   :members:\n   :undoc-members:\n"
                f"   :inherited-members: {inherited}\n"
                f"   :exclude-members: {', '.join(field.name for field in fields)}"
            )
        elif inspect.isfunction(value):
            parts.append(f".. autofunction:: {name}")
        else:
            doc = data_docstring(module, name)
            parts.append(f".. data:: {name}\n\n   {doc}")
        if not doc or doc.startswith(f"{name}("):  # A dataclass makes one up.
            logging.getLogger(__name__).warning(f"{title}.{name} has no docstring")
    return "\n\n".join(parts) + "\n"


def data_docstring(module, name):
    """Autodoc does not follow a constant to the private module that defines it."""
    path = Path(module.__file__)
    for file in path.parent.glob("*.py") if path.stem == "__init__" else [path]:
        if lines := ModuleAnalyzer.for_file(file, file.stem).find_attr_docs().get(("", name)):
            return " ".join(lines).strip()
    return None


def signature(app, what, name, value, options, arguments, returns):
    """The annotations as they are written, with no alias expanded."""
    if what not in ("function", "method", "class") or not arguments:
        return None
    if isinstance(value, enum.EnumType):
        return "", ""
    try:
        found = inspect.signature(value)
    except ValueError:  # A built-in class.
        return None
    shown = [p for p in found.parameters.values() if p.name != "self" and p.name[0] != "_"]
    found = found.replace(parameters=[p.replace(default=short(p.default)) for p in shown])
    arguments, _, returns = stringify_signature(found, unqualified_typehints=True).partition(" -> ")
    return arguments, "" if what == "class" else returns


def short(default):
    if default is puyo.BOJ:
        return DefaultValue("BOJ")
    if isinstance(default, enum.Enum):
        return DefaultValue(str(default))
    return DefaultValue("...") if repr(default) == "<factory>" else default


def adapt_page(app, name, source):
    """A link to a file that is not a page becomes its path, as text. The README gets the menu."""

    def unlink(match):
        text, target = match.groups()
        path = ((ROOT / name).parent / target).resolve()
        if path.suffix == ".md" or not path.exists():  # Sphinx reports a broken link.
            return match[0]
        shown = path.relative_to(ROOT).as_posix()
        return f"`{shown}`" if text.strip("`/") in (shown, path.name) else f"{text} (`{shown}`)"

    source[0] = LINK.sub(unlink, source[0])
    if name == root_doc:
        source[0] += (HERE / "contents.txt").read_text(encoding="utf-8")


def write_index(app, error):
    if not error and app.builder.name == "html":
        shutil.copy(app.outdir / f"{root_doc}.html", app.outdir / "index.html")


def setup(app):
    app.connect("builder-inited", write_reference)
    app.connect("autodoc-process-signature", signature)
    app.connect("source-read", adapt_page)
    app.connect("build-finished", write_index)
