"""One training run, from files of pairs to a folder."""

from collections.abc import Callable
from contextlib import nullcontext
from dataclasses import dataclass
from typing import Any

from evenhand.errors import EvenhandError, one_line
from evenhand.models.tuned import MANIFEST
from evenhand.training.base import StartingModel
from evenhand.training.batches import Batches
from evenhand.training.checkpoints import Checkpoints
from evenhand.training.dataset import Dataset, dataset_of
from evenhand.training.energy import checked_country, metered
from evenhand.training.examples import fingerprint
from evenhand.training.folder import MERGED, check_folder, claimed, staged
from evenhand.training.job import Job
from evenhand.training.loop import optimizer_for, trainer_for
from evenhand.training.network import trainable_network, trainable_weights
from evenhand.training.pair_files import PairFile
from evenhand.training.pause import Pause
from evenhand.training.processes import Processes
from evenhand.training.record import Record
from evenhand.training.results import save_merged, save_result
from evenhand.training.step_callback import StepCallback


@dataclass(frozen=True)
class Run:
    job: Job
    processes: Processes
    pause: Pause
    say: Callable[[str], None]
    report: Callable[[Record], None]

    def __call__(self, file: PairFile, validation_file: PairFile | None) -> Record:
        job, base = self.job, StartingModel(self.job.base)
        earlier = Checkpoints(job.out).record() if job.resume else None
        plan = job.plan(earlier, "paper" if self.processes.device.type == "cuda" else "cpu")
        dataset = dataset_of(file, validation_file, base, plan, self.say)
        record = Record(
            base=base.hub_id or base.folder.resolve().name,
            plan=plan,
            processes=self.processes.count,
            hardware=self.processes.hardware,
            country=checked_country(job.country),
            fingerprint=fingerprint(dataset.train, dataset.validation),
            train_pairs=len(dataset.train),
            validation_pairs=len(dataset.validation),
            skipped=dataset.skipped,
            total_steps=Batches(dataset.train, plan, self.processes.count, 0).total_steps,
        )
        if earlier:
            job.check_continues(earlier, record)
            record = earlier.continued_as(record)
        resuming = f", resuming after step {record.step:,}" if earlier else ""
        self.say(
            f"Tuning {record.base} with {plan.method}{resuming}. Training pairs: {record.train_pairs:,}; "
            f"validation pairs: {record.validation_pairs:,}; steps: {record.total_steps:,}."
        )
        with claimed(job.out) if self.processes.is_main else nullcontext():
            check_folder(job.out, job.resume, job.force, ())  # another run may have ended since the first look
            if job.resume and Checkpoints(job.out).record() != earlier:
                raise EvenhandError(f"Another run has just written to {job.out}. Run the command again.")
            network = trainable_network(base, plan, self.processes.device)
            self._train(network, dataset, record)
            self.processes.leave()
            if self.processes.is_main:
                merge = job.merge or (job.resume and (job.out / MERGED / MANIFEST).is_file())
                with staged(job.out) as stage:
                    save_result(network, base, dataset.prompt, record, stage)
                    if merge and plan.method != "full":
                        save_merged(stage, record, stage / MERGED)
        return record

    def _train(self, network: Any, dataset: Dataset, record: Record) -> None:
        """Leaves the weights of the kept step in the network."""
        checkpoints, weights = Checkpoints(self.job.out), trainable_weights(network)
        record.trainable_weights = sum(weight.numel() for weight in weights.values())
        optimizer = optimizer_for(weights, record.plan)
        if record.step:
            checkpoints.restore(weights, optimizer)
        if record.status == "running":
            self._take_steps(network, optimizer, dataset, record, lambda: checkpoints.save(record, weights, optimizer))
        if self.processes.is_main and record.kept_step != record.step:
            checkpoints.restore_best(record, weights)

    def _take_steps(
        self, network: Any, optimizer: Any, dataset: Dataset, record: Record, checkpoint: Callable[[], None]
    ) -> None:
        plan, processes = record.plan, self.processes
        batches = Batches(dataset.train, plan, processes.count, record.step)
        trainer = trainer_for(network, optimizer, batches, plan, record.step, self.job.out)

        def validate() -> float:
            return trainer.validation_loss(dataset.validation, plan.batch_size)

        with metered(record) if processes.is_main else nullcontext() as read_meter, self.pause.on_signals():

            def save() -> None:
                if read_meter:
                    read_meter()
                    checkpoint()

            trainer.add_callback(
                StepCallback(record, validate, save, lambda: processes.any(self.pause.due), self.report)
            )
            try:
                trainer.train()
            except (RuntimeError, MemoryError) as error:
                short = isinstance(error, MemoryError) or "memory" in str(error)
                advice = " Lower --batch-size, and make up for it with --set accumulation=N." if short else ""
                raise EvenhandError(f"Training failed after step {record.step}: {one_line(error)}{advice}") from error
