"""MindNLP's models against Hugging Face's. Each case returns its error, or raises."""

from __future__ import annotations

from typing import Any

import mindspore as ms
import torch
from _language import IDS, NEW_TOKENS, PROMPTS, error, hugging_face, same_tokens
from mindnlp import core, transformers
from mindnlp.core import optim
from mindnlp.engine import Trainer, TrainingArguments
from mindnlp.peft import LoraConfig, PeftModel, get_peft_model

LABELS = [1, 0]


def pair(kind: str, head: str, **settings: Any) -> tuple[Any, Any]:
    theirs = hugging_face(kind, head, **settings)
    theirs.save_pretrained("model")
    return theirs, getattr(transformers, kind + head).from_pretrained("model")


def bert() -> tuple[Any, Any]:
    return pair("Bert", "ForSequenceClassification", hidden_dropout_prob=0.0, attention_probs_dropout_prob=0.0)


def loss_of(model: Any) -> Any:
    tensor = torch.tensor if isinstance(model, torch.nn.Module) else ms.tensor
    return model(tensor(IDS), labels=tensor(LABELS)).loss


def logits(kind: str, head: str) -> float:
    theirs, ours = pair(kind, head)
    return error(ours(ms.tensor(IDS)).logits, theirs(torch.tensor(IDS)).logits)


def tokens(kind: str, head: str) -> str:
    theirs, ours = pair(kind, head)
    rows = [ours.generate(ms.tensor([prompt]), max_new_tokens=NEW_TOKENS, do_sample=False)[0] for prompt in PROMPTS]
    return same_tokens(theirs, [row.tolist() for row in rows])


def gradients(is_its_own: bool) -> float:
    theirs, ours = bert()
    names, weights = zip(*ours.train().named_parameters(), strict=True)
    if is_its_own:
        loss = core.value_and_grad(lambda: loss_of(ours), weights)()
        found = [weight.grad for weight in weights]
    else:
        loss, found = ms.value_and_grad(lambda: loss_of(ours), None, weights)()
    expected = loss_of(theirs)
    expected.backward()
    wanted = dict(theirs.named_parameters())
    floor = 1e-2 * max(float(weight.grad.abs().max()) for weight in wanted.values())  # that of a key's bias is 0
    return max(error(loss, expected), *(error(g, wanted[n].grad, floor) for n, g in zip(names, found, strict=True)))


def steps() -> float:
    """The loss after each of five steps of AdamW."""
    theirs, ours = bert()
    weights = tuple(ours.train().parameters())
    step, errors = core.value_and_grad(lambda: loss_of(ours), weights), []
    optimizers = optim.AdamW(weights, lr=1e-3), torch.optim.AdamW(theirs.parameters(), lr=1e-3)
    for _ in range(5):
        expected = loss_of(theirs)
        expected.backward()
        errors.append(error(step(), expected, floor=1))
        for optimizer in optimizers:
            optimizer.step()
            optimizer.zero_grad()
    return max(errors)


def trainer(with_lora: bool) -> str:
    """It must halve the loss on one batch, and the saved model must give that loss again."""
    _, model = bert()
    if with_lora:
        model = get_peft_model(model, LoraConfig(task_type="SEQ_CLS", r=4, target_modules=["query", "value"]))
    before = float(loss_of(model))
    rows = ms.dataset.NumpySlicesDataset({"input_ids": IDS, "labels": LABELS}, shuffle=False).batch(len(IDS))
    arguments = TrainingArguments("output", learning_rate=0.01, num_train_epochs=20, save_strategy="no")
    Trainer(model=model, args=arguments, train_dataset=rows).train()
    after = float(loss_of(model.eval()))
    model.save_pretrained("trained")
    again = PeftModel.from_pretrained(bert()[1], "trained") if with_lora else type(model).from_pretrained("trained")
    assert after < before / 2 and float(loss_of(again.eval())) == after, (before, after, loss_of(again))
    return f"loss {before:.2f} to {after:.2f}"


CASES = {
    "BERT logits": lambda: logits("Bert", "ForSequenceClassification"),
    "Llama logits": lambda: logits("Llama", "ForCausalLM"),
    "GPT-2 tokens": lambda: tokens("GPT2", "LMHeadModel"),
    "Llama tokens": lambda: tokens("Llama", "ForCausalLM"),
    "Qwen2 tokens": lambda: tokens("Qwen2", "ForCausalLM"),
    "BERT gradients": lambda: gradients(is_its_own=True),
    "BERT gradients, by MindSpore's value_and_grad": lambda: gradients(is_its_own=False),
    "BERT steps of AdamW": steps,
    "BERT Trainer": lambda: trainer(with_lora=False),
    "BERT Trainer, LoRA": lambda: trainer(with_lora=True),
}
