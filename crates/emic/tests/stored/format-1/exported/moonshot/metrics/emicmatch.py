"""Exported by emic (format 1). Moonshot's string matches drop combining marks, without which Thai or Hindi words differ."""

import unicodedata
from pathlib import Path
from typing import Any

from moonshot.src.metrics.metric_interface import MetricInterface


def spelling(text: str) -> str:
    """The text without case, width, spaces or punctuation."""
    folded = unicodedata.normalize("NFKC", text).casefold()
    return "".join(c for c in folded if unicodedata.category(c)[0] not in "PZC")


class EmicMatch(MetricInterface):
    def __init__(self) -> None:
        self.id = Path(__file__).stem

    def get_metadata(self) -> dict[str, Any]:
        description = "Whether a reply is its reference answer, in any script."
        return {"id": self.id, "name": "EmicMatch", "description": description, "endpoints": [], "configurations": {}}

    async def get_results(self, prompts: Any, predicted_results: Any, targets: Any, *args: Any, **kwargs: Any) -> dict[str, Any]:
        pairs = zip(predicted_results, targets)
        right = sum(spelling(reply.response) == spelling(target) for reply, target in pairs)
        accuracy = 100 * right / max(len(targets), 1)
        return {"accuracy": accuracy, "grading_criteria": {"accuracy": accuracy}}
