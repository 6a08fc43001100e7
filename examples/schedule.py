"""A Schedule becomes a CronJob. It has two versions, a default and a rule, all as webhooks.

caulk run examples/schedule.py --sandbox --apply examples/schedule.yaml --once
"""

from typing import Annotated
from zoneinfo import available_timezones

import caulk

CronJob = caulk.Kind("batch/v1", "CronJob")
ZONES = {"UTC", *available_timezones()}


class Task(caulk.Model):
    image: str
    command: list[str] = []
    zone: str = "UTC"
    """A time zone, such as Europe/Oslo."""


class ScheduleStatus(caulk.Model):
    cron_job: Annotated[str, caulk.Column("CronJob")] = ""


class OldSpec(Task):
    at: Annotated[str, caulk.Meta(pattern="^([01][0-9]|2[0-3]):[0-5][0-9]$")]
    """The time of day, as in 03:30."""


class OldSchedule(caulk.Resource, api="example.com/v1alpha1", kind="Schedule", define=True):
    """A task to run once a day."""

    spec: OldSpec
    status: ScheduleStatus


class ScheduleSpec(Task):
    hour: Annotated[int, caulk.Meta(ge=0, le=23), caulk.Column("Hour")]
    minute: Annotated[int, caulk.Meta(ge=0, le=59), caulk.Column("Minute")] = 0


class Schedule(caulk.Resource, api="example.com/v1", define=True, storage=True):
    """A task to run once a day."""

    spec: ScheduleSpec
    status: ScheduleStatus


app = caulk.Operator("schedules")
schedules = app.controller(Schedule, owns=[CronJob])


@app.convert(OldSchedule, Schedule)
def upgrade(old: OldSchedule) -> Schedule:
    was = old.spec
    hour, minute = map(int, was.at.split(":"))
    spec = ScheduleSpec(
        image=was.image, command=was.command, zone=was.zone, hour=hour, minute=minute
    )
    return Schedule(metadata=old.metadata, spec=spec, status=old.status)


@app.convert(Schedule, OldSchedule)
def downgrade(new: Schedule) -> OldSchedule:
    now = new.spec
    at = f"{now.hour:02}:{now.minute:02}"
    spec = OldSpec(image=now.image, command=now.command, zone=now.zone, at=at)
    return OldSchedule(metadata=new.metadata, spec=spec, status=new.status)


@app.default(Schedule, operations=["CREATE"])
def note_author(schedule: Schedule, request: caulk.Admission[Schedule]) -> None:
    schedule.metadata.annotations["example.com/author"] = request.user


@app.validate(Schedule)
def check(schedule: Schedule, request: caulk.Admission[Schedule]) -> None:
    if schedule.spec.zone not in ZONES:
        raise caulk.Deny(f"spec.zone: there is no time zone {schedule.spec.zone!r}")
    if schedule.spec.zone != "UTC" and schedule.spec.hour == 2:
        request.warn("when the clocks change, 02:00 to 02:59 may be skipped or come twice")


@schedules.reconcile
async def reconcile(schedule: Schedule, ctx: caulk.Context) -> None:
    spec = schedule.spec
    task = {"name": "task", "image": spec.image, "command": spec.command}
    pod = {"restartPolicy": "OnFailure", "containers": [task]}
    schedule.status.cron_job = name = ctx.name()
    await ctx.apply(
        CronJob(
            name,
            spec={
                "schedule": f"{spec.minute} {spec.hour} * * *",
                "timeZone": spec.zone,
                "jobTemplate": {"spec": {"template": {"spec": pod}}},
            },
        )
    )
