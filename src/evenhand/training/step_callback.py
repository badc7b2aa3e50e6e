"""What happens between steps: validating, saving, reporting and deciding to stop."""

import math
import time
from collections.abc import Callable
from dataclasses import dataclass
from typing import Any

import transformers

from evenhand.errors import EvenhandError
from evenhand.training.record import Record


@dataclass(eq=False)
class StepCallback(transformers.TrainerCallback):  # type: ignore[misc]
    record: Record
    validate: Callable[[], float]
    save: Callable[[], None]
    should_pause: Callable[[], bool]
    report: Callable[[Record], None]

    def on_train_begin(self, *_: Any, **__: Any) -> None:
        self._clock = time.monotonic()
        if self.record.validation_pairs and not self.record.validation_loss:
            self.record.validation_loss[0] = self._finite(self.validate())
        self.report(self.record)

    def on_step_begin(self, args: Any, *_: Any, **__: Any) -> None:
        # Dropout then falls the same way in a resumed run, with no random state to store.
        transformers.set_seed(hash((self.record.plan.seed, self.record.step, args.process_index)) % 2**32)

    def on_log(self, args: Any, state: Any, control: Any, logs: dict[str, float], **_: Any) -> None:
        if "loss" not in logs:
            return
        record, plan = self.record, self.record.plan
        record.step += 1
        self._finite(float(logs.get("grad_norm", 0)))
        record.train_loss[record.step] = self._finite(float(logs["loss"]))
        if record.validation_pairs and (record.step >= record.total_steps or record.step % plan.eval_steps == 0):
            record.validation_loss[record.step] = self._finite(self.validate())
        record.update_status(self.should_pause())
        control.should_training_stop = record.status != "running"
        now = time.monotonic()
        record.seconds, self._clock = record.seconds + now - self._clock, now
        if control.should_training_stop or record.step % plan.save_steps == 0 or record.step in record.validation_loss:
            self.save()
        self.report(record)

    def _finite(self, value: float) -> float:
        if not math.isfinite(value):
            raise EvenhandError(
                f"Training diverged at step {self.record.step}. "
                f"Start again with a --learning-rate below {self.record.plan.learning_rate:g}."
            )
        return value
