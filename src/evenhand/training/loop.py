"""The steps, on transformers' Trainer. It is given only those that remain, so it never opens a checkpoint itself."""

from collections.abc import Sequence
from pathlib import Path
from typing import Any

import torch
import transformers

from evenhand.training.batches import Batches, by_length
from evenhand.training.examples import Example
from evenhand.training.loss import IGNORED, AnswerLoss, tensors_of
from evenhand.training.network import half_precision
from evenhand.training.plan import Plan


class BatchTrainer(transformers.Trainer):  # type: ignore[misc]
    def get_train_dataloader(self) -> Any:
        loader = torch.utils.data.DataLoader(self.train_dataset, collate_fn=lambda items: self._tensors(items[0]))
        return self.accelerator.prepare(loader)

    def _tensors(self, batch: Sequence[Example]) -> dict[str, Any]:
        return tensors_of(batch, self.model.network.config.is_encoder_decoder)

    def validation_loss(self, examples: Sequence[Example], batch_size: int) -> float:
        """The mean over all answer tokens. Each process reads its own share."""
        sums = torch.zeros(2, device=self.args.device)
        self.model.eval()
        with torch.no_grad(), self.accelerator.autocast():
            for batch in by_length(examples, batch_size)[self.args.process_index :: self.args.world_size]:
                inputs = {k: v.to(sums.device) if torch.is_tensor(v) else v for k, v in self._tensors(batch).items()}
                tokens = (inputs["labels"] != IGNORED).sum()
                sums += torch.stack([self.model(**inputs)["loss"] * tokens, tokens])
        total, count = self.accelerator.reduce(sums, "sum").tolist()
        return float(total / count)


def optimizer_for(weights: dict[str, Any], plan: Plan) -> Any:
    groups = [
        {"params": [weight for weight in weights.values() if weight.ndim > 1], "weight_decay": plan.weight_decay},
        {"params": [weight for weight in weights.values() if weight.ndim <= 1], "weight_decay": 0.0},
    ]
    return torch.optim.AdamW(groups, lr=plan.learning_rate, fused=True)


def rate_factor(plan: Plan, step: int, total: int) -> float:
    """Never zero, so that no step is wasted."""
    warmup = plan.warmup * total
    if step < warmup:
        return min(1.0, (step + 1) / (warmup + 1))
    return 1.0 if plan.schedule == "constant" else (total - step) / max(total - warmup, 1)


def trainer_for(network: Any, optimizer: Any, batches: Batches, plan: Plan, done: int, out: Path) -> BatchTrainer:
    arguments = transformers.TrainingArguments(
        output_dir=str(out),
        max_steps=batches.total_steps - done,
        per_device_train_batch_size=1,
        gradient_accumulation_steps=plan.accumulation,
        max_grad_norm=plan.max_grad_norm,
        use_cpu=network.device.type == "cpu",
        bf16=half_precision(network.device, plan),
        seed=plan.seed,
        logging_steps=1,
        logging_nan_inf_filter=False,
        save_strategy="no",
        report_to="none",
        disable_tqdm=True,
        ddp_find_unused_parameters=False,
        ddp_broadcast_buffers=False,
    )
    arguments._n_gpu = min(arguments.n_gpu, 1)  # several GPUs take a process each, never DataParallel
    schedule = torch.optim.lr_scheduler.LambdaLR(optimizer, lambda n: rate_factor(plan, done + n, batches.total_steps))
    trainer = BatchTrainer(
        AnswerLoss(network, plan), arguments, train_dataset=batches, optimizers=(optimizer, schedule)
    )
    trainer.remove_callback(transformers.PrinterCallback)
    return trainer
