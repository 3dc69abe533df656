"""Stream the units of an XML file. Nothing is fetched, and nothing read is kept."""

from collections.abc import Collection, Iterator
from typing import Any

from lxml import etree

from smt.core.errors import InputError
from smt.corpus.streams import Input

Element = Any

MAX_UNIT_BYTES = 10 << 20
MAX_BYTES_BETWEEN_UNITS = 200 << 20  # Some tools embed the whole original document.
_ROOTS = ("tmx", "xliff")


def local_name(element: Element) -> str:
    return str(element.tag).rpartition("}")[2]


def units_of(file: Input, names: Collection[str]) -> Iterator[Element]:
    """Each element with one of these names, complete and with its ancestors' attributes."""
    parser = etree.XMLPullParser(
        events=("start", "end"),
        tag=[f"{{*}}{name}" for name in (*names, *_ROOTS)],
        encoding="utf-8" if file.encoding else None,
        resolve_entities="internal",
        load_dtd=False,
        no_network=True,
        remove_comments=True,
        remove_pis=True,
        # Before this version, allowing long texts also lifted the limit on entity expansion.
        huge_tree=etree.LIBXML_VERSION >= (2, 11),
    )
    root, waited = None, 0
    try:
        for data in file.utf8_bytes() if file.encoding else file.raw_chunks():
            parser.feed(data)
            waited += len(data)
            for event, element in parser.read_events():
                root, waited = element.getroottree().getroot() if root is None else root, 0
                if event == "end" and local_name(element) in names:
                    yield element
            if root is None or local_name(root) not in _ROOTS:
                raise InputError(f"{file.name} is XML, but not TMX or XLIFF. Export one of those.")
            _check_wait(file, _drop_finished(root, names), names, waited)
        parser.close()
    except etree.XMLSyntaxError as error:
        raise _explained(file, error) from error


def _drop_finished(element: Element, names: Collection[str]) -> Element:
    """Keep only the path to the element being parsed, and give that element or its unit."""
    while len(element) and local_name(element) not in names:
        del element[element.getparent() is None : -1]  # The root's first child is TMX's header.
        element = element[-1]
    return element


def _check_wait(file: Input, element: Element, names: Collection[str], waited: int) -> None:
    limit = MAX_UNIT_BYTES if local_name(element) in names else MAX_BYTES_BETWEEN_UNITS
    if waited > limit:
        raise file.error(
            element.sourceline or 1,
            f"<{local_name(element)}> runs past the limit of {limit >> 20} MB. "
            "Export the file again, segmented and without embedded documents.",
        )


def _explained(file: Input, error: Any) -> InputError:
    cause = str(error.msg).partition(", line ")[0].strip().rstrip(".")
    if "amplification" in cause or "entity reference loop" in cause:
        problem = "its entities expand past the limit of 5 times the file's size. Remove them."
    elif "ncoding" in cause:
        problem = f"the text is not in its declared encoding ({cause}). Name it with --encoding."
    elif "ntity" in cause:
        problem = f"{cause}. Nothing outside the file is read; write & as &amp;."
    else:
        problem = f"the XML is damaged or cut short ({cause}). Repair it, or export it again."
    return file.error(max(1, error.lineno or 1), problem)
