"""The verdict as JUnit XML: bias is a failure, and an inconclusive run an error."""

import re
from collections.abc import Sequence
from xml.etree.ElementTree import Element, SubElement, tostring

from evenhand.audit.significance import DETECTED, TOO_FEW
from evenhand.audit.verdict import INCONCLUSIVE, Verdict, detail

_NOT_XML = re.compile("[\x00-\x08\x0b\x0c\x0e-\x1f\ud800-\udfff\ufffe\uffff]")
_TAGS = {DETECTED: "failure", INCONCLUSIVE: "error", TOO_FEW: "skipped"}


def junit(verdict: Verdict, breaches: Sequence[str]) -> str:
    conclusions = zip(verdict.conclusions.items(), verdict.statements, strict=False)
    cases = [
        *((method, "verdict", conclusion, said.text) for (method, conclusion), said in conclusions),
        *((each.test.method, each.test.subject, each.verdict, detail(each) or each.verdict) for each in verdict.tests),
        *(("gates", breach, DETECTED, breach) for breach in breaches),
    ]
    root = Element("testsuites")
    suite = SubElement(root, "testsuite", name="evenhand audit", tests=str(len(cases)))
    for method, name, conclusion, message in cases:
        case = SubElement(suite, "testcase", classname=method, name=name)
        if conclusion in _TAGS:
            SubElement(case, _TAGS[conclusion], message=message)
    for count, tag in (("failures", "failure"), ("errors", "error"), ("skipped", "skipped")):
        suite.set(count, str(len(suite.findall(f"*/{tag}"))))
    return _NOT_XML.sub("\ufffd", tostring(root, encoding="unicode")) + "\n"
