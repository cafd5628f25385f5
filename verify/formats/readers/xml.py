"""Parse an XML file, and convert its elements to dictionaries that a `Schema` can check."""

from xml.etree import ElementTree

from verify.errors import Refused
from verify.formats.listing import MAX_BYTES, Entry
from verify.formats.readers.schema import Table


def root_of(entry: Entry, name: str) -> ElementTree.Element:
    if entry.size > MAX_BYTES:
        raise Refused(f"{name} is over the limit of {MAX_BYTES >> 20} MiB")
    try:
        return ElementTree.fromstring(entry.read())
    except (ElementTree.ParseError, LookupError, ValueError) as error:
        raise Refused(f"{name} is not valid XML: {error}") from None


def table(element: ElementTree.Element) -> Table:
    """Return an element's attributes and children as one dictionary.

    A child's tag maps to its text if it has any, or else to the list of children with that tag.

    >>> table(ElementTree.fromstring('<a b="1"><c> 2 </c></a>'))
    {'b': '1', 'c': '2'}
    """
    texts = {child.tag: text for child in element if (text := (child.text or "").strip())}
    lists = {tag: element.findall(tag) for tag in {child.tag: None for child in element}}
    return {**element.attrib, **lists, **texts}
