"""A report for CI: a test case for each signal in each phase, and one for the verdict."""

from xml.etree import ElementTree
from xml.etree.ElementTree import Element, SubElement

from caulk.soak.report import text, wording
from caulk.soak.report.model import Report


def render(report: Report) -> str:
    suite = Element("testsuite", name="caulk soak", time=str(report.seconds))

    def case(group: str, name: str) -> Element:
        return SubElement(suite, "testcase", classname=f"soak.{group}", name=name)

    for check in report.checks:
        if check.outcome == "inconclusive":
            limit = f"inconclusive: any growth is less than {check.limit}"
            SubElement(case(check.phase, check.signal), "skipped", message=limit)
        elif check.outcome == "clean":
            case(check.phase, check.signal)
    for finding in report.findings:
        element = case(finding.phase, f"{finding.kind}: {finding.culprit}")
        if finding.severity in ("leak", "suspected"):
            body = SubElement(
                element, "failure", type=finding.kind, message=wording.headline(finding)
            )
        else:
            body = SubElement(element, "system-out")
        body.text = text.details(finding)
    for each in report.unmeasured:
        SubElement(case("unmeasured", each.what), "skipped", message=each.why)
    verdict = case("run", "reaches a verdict")
    if report.verdict == "inconclusive":
        SubElement(verdict, "error", message=report.reason)
    SubElement(suite, "system-out").text = "\n".join(report.output)

    counts = {"tests": ".", "failures": "failure", "errors": "error", "skipped": "skipped"}
    for name, tag in counts.items():
        suite.set(name, str(len(suite.findall(f"testcase/{tag}"))))
    root = Element("testsuites")
    root.append(suite)
    ElementTree.indent(root)
    return ElementTree.tostring(root, encoding="unicode", xml_declaration=True) + "\n"
