"""The Grafana dashboard: is healer well, what is wrong in the queue, and does healing help?"""

from grafana_foundation_sdk.builders import common, dashboard, prometheus, stat, timeseries
from grafana_foundation_sdk.models.common import BigValueGraphMode, LegendDisplayMode, LegendPlacement, StackingMode
from grafana_foundation_sdk.models.dashboard import (
    Dashboard,
    DashboardCursorSync,
    DataSourceRef,
    Threshold,
    ThresholdsMode,
    VariableOption,
    VariableRefresh,
)

SOURCE = DataSourceRef(type_val="prometheus", uid="${source}")


def build() -> Dashboard:
    board = dashboard.Dashboard("healer").uid("healer").tags(["htcondor"]).time("now-24h", "now").refresh("1m")
    board.tooltip(DashboardCursorSync.CROSSHAIR)
    board.with_variable(dashboard.DatasourceVariable("source").label("Data source").type("prometheus"))
    board.with_variable(
        dashboard.QueryVariable("schedd")
        .datasource(SOURCE)
        .query("label_values(healer_last_success_timestamp_seconds, schedd)")
        .refresh(VariableRefresh.ON_TIME_RANGE_CHANGED)
        .multi(True)
        .include_all(True)
        .all_value(".*")
        .current(VariableOption(text="All", value="$__all"))
    )
    for panel in _figures():
        board.with_panel(panel)
    for title, graphs in (("Problems", _problems()), ("Healing", _healing()), ("The service", _service())):
        board.with_row(dashboard.Row(title))
        for graph in graphs:
            board.with_panel(graph)
    return board.build()


def _figures() -> list[stat.Panel]:
    # These gauges are absent at zero. A plain `or vector(0)` would show a healthy zero while healer is down.
    or_zero = f" or 0 * sum({_series('removals_suspended')})"
    recovered = _series("outcomes_total", 'outcome="recovered"')
    return [
        _figure("Jobs that need a person", _now("jobs", "", 'status="needs_human"') + or_zero, warn_at=1),
        _figure("Jobs being healed", _now("jobs", "", 'status=~"waiting|blocked"') + or_zero),
        _figure("Jobs recovered in this range", f"sum(increase({recovered}[$__range]))"),
        _figure("Storms", _now("storm_active"), warn_at=1),
        _figure("Since the last good cycle", f"time() - min({_series('last_success_timestamp_seconds')})", 300).unit(
            "s"
        ),
        _figure("Instances paused or in dry run", "sum(healer_paused > 0 or healer_dry_run)", warn_at=1),
    ]


def _problems() -> list[timeseries.Panel]:
    oldest = _series("oldest_job_age_seconds", 'state="held"')
    return [
        _stack("Held jobs", _now("jobs", "cause", 'state="held"', 'status!="ignored"'), "{{cause}}"),
        _stack("Long-idle jobs", _now("jobs", "cause", 'state="idle"'), "{{cause}}"),
        _stack("Failed DAGs and factories", _now("jobs", "cause", 'state="submit-failed"'), "{{cause}}"),
        _stack("Jobs that need a person, top owners", _now("owner_jobs", "owner"), "{{owner}}"),
        _stack("Holds in the last hour on suspect hosts", _now("suspect_host_holds", "host"), "{{host}}"),
        _graph("Oldest hold", f"max by (cause) ({oldest})", "{{cause}}").unit("s"),
    ]


def _healing() -> list[timeseries.Panel]:
    done = _per_minute("actions_total", "rule, action", 'result="ok"', 'action!="alert"')
    return [
        _stack("Actions per minute", done, "{{rule}}: {{action}}"),
        _stack("Outcomes per minute", _per_minute("outcomes_total", "rule, outcome"), "{{rule}}: {{outcome}}"),
        _stack("Jobs held back by a limit, pause or storm", _now("blocked_jobs", "blocked_by"), "{{blocked_by}}"),
    ]


def _service() -> list[timeseries.Panel]:
    seconds, cycles = (_per_minute(f"cycle_duration_seconds_{part}", "schedd") for part in ("sum", "count"))
    not_done = _per_minute("actions_total", "result", 'result!="ok"')
    return [
        _graph("Mean cycle time", f"({seconds}) / ({cycles})", "{{schedd}}").unit("s"),
        _stack("Failures per minute, by part of the cycle", _per_minute("part_errors_total", "part"), "{{part}}"),
        _stack("Actions not carried out, per minute", not_done, "{{result}}"),
    ]


def _series(name: str, *matchers: str) -> str:
    selector = ", ".join(['schedd=~"$schedd"', *matchers])
    return f"healer_{name}{{{selector}}}"


def _now(gauge: str, by: str = "", *matchers: str) -> str:
    """Jobs count once, however many instances watch their schedd."""
    return f"sum by ({by}) (max without (instance) ({_series(gauge, *matchers)}))"


def _per_minute(counter: str, by: str, *matchers: str) -> str:
    """Most counters stay at zero, and would only fill the legend."""
    return f"60 * sum by ({by}) (rate({_series(counter, *matchers)}[$__rate_interval])) > 0"


def _figure(title: str, query: str, warn_at: float | None = None) -> stat.Panel:
    colours = [Threshold(color="green"), *([Threshold(value=warn_at, color="orange")] if warn_at else [])]
    return (
        stat.Panel()
        .title(title)
        .span(4)
        .height(4)
        .datasource(SOURCE)
        .with_target(prometheus.Dataquery().ref_id("A").expr(query).instant())
        .reduce_options(common.ReduceDataOptions().calcs(["lastNotNull"]))
        .graph_mode(BigValueGraphMode.NONE)
        .decimals(0)
        .thresholds(dashboard.ThresholdsConfig().mode(ThresholdsMode.ABSOLUTE).steps(colours))
    )


def _graph(title: str, query: str, legend: str) -> timeseries.Panel:
    below = common.VizLegendOptions().show_legend(True).display_mode(LegendDisplayMode.LIST)
    return (
        timeseries.Panel()
        .title(title)
        .span(8)
        .height(8)
        .datasource(SOURCE)
        .with_target(prometheus.Dataquery().ref_id("A").expr(query).legend_format(legend).range())
        .legend(below.placement(LegendPlacement.BOTTOM))
        .min(0)
        .no_value("None")
    )


def _stack(title: str, query: str, legend: str) -> timeseries.Panel:
    return _graph(title, query, legend).fill_opacity(40).stacking(common.StackingConfig().mode(StackingMode.NORMAL))
