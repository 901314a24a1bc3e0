"""Whether a plant is ready to be trained, and whether it still has to be."""

from core.plant import FEWEST_RESULTS
from core.text import counted
from core.workflows.data import Snapshot, record
from core.workflows.permit import recent_start
from core.workflows.runs import in_service


def too_few_results(data: Snapshot) -> str:
    """Why no outcome can be modelled yet; empty if one may be. A long record is not read whole."""
    for since in (recent_start(data), None):
        counts = {name: len(record(data, since).get(name, ())) for name in data.plant.outcomes}
        if not counts or max(counts.values()) >= FEWEST_RESULTS:
            return ""
    most = max(counts, key=counts.__getitem__)
    return (
        f"{data.plant.label(most)} has {counted(counts[most], 'result')}, and a model needs {FEWEST_RESULTS}. "
        "Limits, Status and Review work meanwhile."
    )


def needs_training(data: Snapshot) -> bool:
    """Whether any outcome has no model in service."""
    run = in_service(data)
    return not {score.outcome for score in (run.value.scores if run else ())}.issuperset(data.plant.outcomes)
