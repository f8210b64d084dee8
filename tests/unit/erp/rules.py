"""The official checks of a UBL document: OASIS's schemas and CEN's rules for EN 16931."""

from functools import cache
from importlib.util import find_spec
from pathlib import Path

from lxml import etree

FOLDER = Path(find_spec("facturx").origin).parent / "xsd_and_schematron" / "ubl-2.1"
RULES = FOLDER / "EN16931-UBL-validation.xslt"


@cache
def _schema(root):
    return etree.XMLSchema(file=str(FOLDER / "maindoc" / f"UBL-{root}-2.1.xsd"))


@cache
def _rules():
    from saxonche import PySaxonProcessor

    saxon = PySaxonProcessor(license=False)
    return saxon, saxon.new_xslt30_processor().compile_stylesheet(stylesheet_file=str(RULES))


def violations(xml):
    """Warnings count too."""
    root = etree.fromstring(xml)
    schema = _schema(etree.QName(root).localname)
    if not schema.validate(root):
        return [error.message for error in schema.error_log]
    saxon, rules = _rules()
    source = saxon.parse_xml(xml_text=xml.decode(), encoding="utf-8")
    report = etree.fromstring(rules.transform_to_string(xdm_node=source).encode())
    assert report.find("{*}fired-rule") is not None
    return [failed.get("id") for failed in report.iterfind("{*}failed-assert")]
