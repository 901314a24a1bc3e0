"""Models: train them, compare them, predict with them and choose the one in service."""

from core.workflows.runs import runs_of
from core.workflows.training import JOB_TITLE
from pages.parts.choosing import choose_section
from pages.parts.context import page, require_outcomes
from pages.parts.jobs import job_panel
from pages.parts.models.board import results_section
from pages.parts.models.predict import predictions_section
from pages.parts.models.runs import runs_section
from pages.parts.models.sensors import sensors_section
from pages.parts.models.train import train_section

context = page("Models")
require_outcomes(context)
training = job_panel(context, JOB_TITLE)

if not any(run.value.scores for run in runs_of(context.data)):
    train_section(context, training)
else:
    match choose_section("models", ["Results", "Predictions", "Train", "Past runs", "Which sensors matter"]):
        case "Results":
            results_section(context, training)
        case "Predictions":
            predictions_section(context, training)
        case "Train":
            train_section(context, training)
        case "Past runs":
            runs_section(context, training)
        case _:
            sensors_section(context)
