"""Pairs as a translation memory in TMX 1.4, which every translator's tool can import."""

import re
from collections.abc import Iterable
from html import escape
from importlib.metadata import version
from typing import IO, Any

from smt.core.report import log
from smt.corpus.blocks import Pair

_NOT_XML = re.compile("[\0-\x08\x0b\x0c\x0e-\x1f\ud800-\udfff\ufffe\uffff]")


def write_tmx(file: IO[Any], pairs: Iterable[Pair], languages: Pair) -> None:
    source, target = (f'"{escape(language)}"' for language in languages)
    file.write(
        '<?xml version="1.0" encoding="UTF-8"?>\n<tmx version="1.4">\n'
        f'  <header creationtool="smt" creationtoolversion="{version("smt-engine")}" o-tmf="smt"\n'
        f'    segtype="sentence" datatype="plaintext" adminlang="en" srclang={source}/>\n  <body>\n'
    )
    lost = 0
    for pair in pairs:
        file.write("    <tu>\n")
        for language, text in zip((source, target), pair, strict=True):
            text, count = _NOT_XML.subn(" ", escape(text, quote=False))
            lost += count
            file.write(f"      <tuv xml:lang={language}><seg>{text}</seg></tuv>\n")
        file.write("    </tu>\n")
    file.write("  </body>\n</tmx>\n")
    if lost:
        log.warning("Control characters that XML cannot hold became spaces: %d.", lost)
