"""The names that Java's tools need, which only the source knows."""

import re

from puyodice.judge._languages.jvm import java_for

_NOT_CODE = re.compile(
    r'''//[^\r\n]* | /\*.*?\*/
      | """(?:\\.|[^\\])*?""" | "(?:\\.|[^"\\\n])*" | '(?:\\.|[^'\\\n])*' ''',
    re.DOTALL | re.VERBOSE,
)
_NAME = r"[^\s{}()<>;,.=]+"
_LANDMARK = re.compile(
    rf"""(?<![\w$.]) (?: package \s+ (?P<package>[^;]+) ;
                       | (?:class|interface|enum|record) \s+ (?P<type>{_NAME}) [^;{{]* \{{
                       | (?P<public>public) \b
                       | (?P<main>void \s+ main) \s* \( )
       | [{{}}]""",
    re.VERBOSE,
)


def names(source: str, javac: str) -> dict[str, str]:
    file, main_class = java_names(source)
    return {"public_file": file, "main_class": main_class, "java": java_for("Java", javac)}


def java_names(source: str) -> tuple[str, str]:
    """The file, named after the public class, and the class with `main`, which may be another."""
    package, public = "", None
    follows_public = False
    blocks: list[str | None] = []
    mains = []
    for found in _LANDMARK.finditer(_NOT_CODE.sub(" ", source)):
        if found["package"]:
            package = "".join(found["package"].split()) + "."
        elif found["public"]:
            follows_public = follows_public or not blocks
        elif found["main"]:
            if blocks and all(blocks):
                mains.append("$".join(map(str, blocks)))
        elif found[0] == "}":
            del blocks[-1:]
        else:
            if follows_public and not public and found["type"]:
                public = found["type"]
            blocks.append(found["type"])
    # The name becomes a path, so it must be no more than a name.
    if not public or not public.replace("$", "_").isidentifier():
        public = "Main"
    main = next((name for name in ("Main", public) if name in mains), mains[0] if mains else public)
    return f"{public}.java", package + main
