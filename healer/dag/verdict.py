"""Name the cause of a DAG's failure from what its log showed."""

from collections.abc import Mapping
from typing import NamedTuple

from healer.dag.records import DAG_FAILED, DAG_UNREADABLE, SUBMIT_PERMANENT, SUBMIT_TRANSIENT, DagFailure, Dagman
from healer.dag.run import NodeFailure, Run
from healer.dag.submit_errors import is_transient, own_words

MAX_QUOTED_LENGTH = 400  # of a node's name with its error, or of a path
MAX_COMMAND_LENGTH = 1000

# A DAG takes the cause of its worst node, so it is transient only if every failure is.
_WORST_FIRST = (SUBMIT_PERMANENT, DAG_UNREADABLE, DAG_FAILED, SUBMIT_TRANSIENT)


class Finding(NamedTuple):
    cause: str
    node: str | None
    words: str
    sub_dag: int | None = None  # the cluster of the node's job, whose own log says more if it is a DAGMan


class Report(NamedTuple):
    """What one DAG's log shows, before its sub-DAGs' logs are taken into account."""

    findings: tuple[Finding, ...] = ()
    rescued: bool = False  # it exited and wrote a rescue file
    obstacle: str | None = None  # to resuming from that file
    failed_sub_dags: tuple[int | None, ...] = ()


def report_on(dagman: Dagman, run: Run, *, superseded: bool, rescue_exists: bool) -> Report:
    failures = run.failures
    if run.listed:  # DAGMan's last word on which nodes failed
        failures = {node: failures.get(node, NodeFailure(False, ("see its log",))) for node in run.listed}
    count = max(dagman.nodes_failed, len(failures)) if run.failed_count is None else run.failed_count
    findings = [_finding(node, failure) for node, failure in failures.items()] if count else []
    if count > len(findings):
        findings.append(Finding(DAG_FAILED, None, f"{count} of its nodes failed"))
    if not findings and run.exit_code and dagman.ended and dagman.exit_code:
        if run.ready:
            findings.append(Finding(DAG_FAILED, None, f"DAGMan exited with status {run.exit_code}"))
        else:
            findings.append(Finding(SUBMIT_PERMANENT, None, f"DAGMan could not start: {own_words(tuple(run.errors))}"))
    if run.exit_code is None or not dagman.ended:
        return Report(tuple(findings))
    sub_dags = tuple(failures[node].cluster for node, nested in run.listed.items() if nested and _ran(failures[node]))
    obstacles = {
        "no rescue file was kept": not rescue_exists,
        "the DAG has been submitted again": superseded,
        "its FINAL node has run": run.final_node,
        "its options bypass the newest rescue file": not (dagman.command and dagman.command.uses_newest_rescue),
        "-force would restart its sub-DAGs from scratch": bool(sub_dags and dagman.command and dagman.command.forced),
    }
    obstacle = next((text for text, applies in obstacles.items() if applies), None)
    return Report(tuple(findings), rescue_exists, obstacle, sub_dags)


def unreadable(dagman: Dagman, why: str) -> Report:
    """Say no more than the ad does."""
    if not dagman.failed:
        return Report()
    sign = f"{dagman.nodes_failed} of its nodes failed" if dagman.nodes_failed else "DAGMan failed"
    log = dagman.command.log[-MAX_QUOTED_LENGTH // 2 :] if dagman.command else "its log"
    return Report((Finding(DAG_UNREADABLE, None, f"{sign}, and healer cannot tell why from {log}: {why}"),))


def conclude(reports: Mapping[Dagman, Report | None]) -> dict[int, DagFailure]:
    """Each failed DAG's cause. None stands for a log that is still to be read, which its parent waits for too."""
    owners = {dagman.cluster: (dagman.owner, dagman.parent) for dagman in reports}
    waiting = {dagman.cluster for dagman, report in reports.items() if report is None}
    worst: dict[int, Finding] = {}
    failures: dict[int, DagFailure] = {}
    for dagman in sorted(reports, reverse=True):  # a sub-DAG has a higher cluster id than its parent
        report = reports[dagman]
        if report is None or not report.findings:
            continue
        children = {f.sub_dag for f in report.findings if owners.get(f.sub_dag or 0) == (dagman.owner, dagman.cluster)}
        if children & waiting:
            waiting.add(dagman.cluster)
            continue
        inner = {child: worst[child] for child in children if child is not None and child in worst}
        findings = [_through_sub_dag(finding, inner) for finding in report.findings]
        if not all(child in inner and failures[child].resumable for child in report.failed_sub_dags):
            report = report._replace(obstacle=report.obstacle or "a sub-DAG might repeat finished nodes")
        chosen = worst[dagman.cluster] = min(findings, key=lambda finding: _WORST_FIRST.index(finding.cause))
        detail = _detail(dagman, report, chosen, findings)
        node = chosen.node and _shown(chosen.node)
        failures[dagman.cluster] = DagFailure(chosen.cause, node, detail, report.rescued and not report.obstacle)
    return failures


def _ran(failure: NodeFailure) -> bool:
    return not failure.at_submit


def _finding(node: str, failure: NodeFailure) -> Finding:
    if not failure.at_submit:
        return Finding(DAG_FAILED, node, f"node {node} failed: {failure.words[0]}", failure.cluster)
    cause = SUBMIT_TRANSIENT if is_transient(failure.words) else SUBMIT_PERMANENT
    return Finding(cause, node, f"node {node} could not be submitted: {own_words(failure.words)}")


def _through_sub_dag(finding: Finding, inner: Mapping[int, Finding]) -> Finding:
    if found := inner.get(finding.sub_dag or 0):
        return Finding(found.cause, finding.node, f"in sub-DAG {finding.node}, {found.words}"[: MAX_QUOTED_LENGTH + 1])
    return finding


def _detail(dagman: Dagman, report: Report, chosen: Finding, findings: list[Finding]) -> str:
    sentences = [_shown(chosen.words)]
    others = [finding for finding in findings if finding is not chosen and finding.node]
    unsubmitted = next((finding for finding in others if finding.cause == SUBMIT_TRANSIENT), None)
    if unsubmitted and chosen.cause != SUBMIT_TRANSIENT:
        sentences.append(f"Also, {_shown(unsubmitted.words)}")
    elif others:
        sentences.append(f"Other failed nodes: {len(others)}")
    if report.obstacle and chosen.cause == SUBMIT_TRANSIENT:
        sentences.append(f"It cannot be resumed, because {report.obstacle}")
    if report.rescued and dagman.parent is not None:
        sentences.append(f"It continues when its parent DAG ({dagman.parent}) runs it again")
    elif report.rescued and dagman.command:
        command = dagman.command.rerun()
        # A command that was cut short or altered could do something else.
        usable = len(command) <= MAX_COMMAND_LENGTH and command.isprintable()
        sentences.append(f"To continue: {command}" if usable else "To continue, submit the DAG again")
    return ". ".join(sentences)


def _shown(text: str) -> str:
    short = text if len(text) <= MAX_QUOTED_LENGTH else text[: MAX_QUOTED_LENGTH - 3] + "..."
    return short if short.isprintable() else "".join(letter if letter.isprintable() else "?" for letter in short)
