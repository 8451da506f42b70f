"""What the run that made a table model did, and what it scored."""

from dataclasses import dataclass
from typing import Any

from neurosim.documents.blocks import Block, Text
from neurosim.errors import count_of
from neurosim.tabular import scoring
from neurosim.tabular.schema import Schema


@dataclass(frozen=True)
class Results:
    """The model file keeps these under the same names."""

    rows: dict[str, int]  # how many for "train", and for "validation"
    settings: str
    epochs: int
    settling_epochs: int
    metrics: dict[str, Any]  # for "train", and for "validation" or None
    scores: dict[str, scoring.Scores]  # for those two, and for "guessing"
    usual_targets: list[float]  # the mean of the training rows' encoded targets

    def settling_blocks(self) -> list[Block]:
        """Say what was done after the run in `history`, if anything was."""
        count = self.settling_epochs
        words = f"Then {count_of(count, 'epoch')} of smaller steps, on all the training rows."
        return [Text(words)] if count else []

    def score_blocks(self, schema: Schema) -> list[Block]:
        """The scores on training and validation rows, beside those of guessing."""
        columns = {
            title: {"rows": self.rows[part]}
            | scoring.with_details(self.scores[part], self.metrics[part])
            for part, title in [("train", "Training"), ("validation", "Validation")]
            if self.rows[part]
        }
        table = scoring.score_table(schema, columns, self.scores["guessing"])
        caution = Text("Nothing was held out, so these scores say nothing about new rows.")
        return [table] if self.rows["validation"] else [table, caution]
