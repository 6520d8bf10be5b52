"""What a Design asks of a style and of the checks."""

from jigsawstudio.analysis.rules import Rules
from jigsawstudio.model.design import Design
from jigsawstudio.pipeline.resolving import ResolvedDesign
from jigsawstudio.styles.contract import Job


def job_for(design: Design) -> Job:
    return ResolvedDesign(design).job


def rules_for(design: Design) -> Rules:
    return ResolvedDesign(design).rules


def refuse_crowding(design: Design, job: Job) -> None:
    from jigsawstudio.pipeline import capacity

    capacity.refuse_crowding(ResolvedDesign(design))
