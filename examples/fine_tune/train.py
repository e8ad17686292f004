"""Teaches SmolLM2-135M an anchor's bidding on a CPU, and gates it against its base on unseen deals.

pip install 'touchline-arena[trl]'
python examples/fine_tune/train.py runs/fine-tune
"""

import sys
from pathlib import Path

from datasets import load_dataset
from trl import SFTConfig, SFTTrainer

import arena
from arena.tables import write_table

BASE, HERE, OUT = "HuggingFaceTB/SmolLM2-135M-Instruct", Path(__file__).parent, Path(sys.argv[1])
GAME = {
    "games": ["m3/auction"],
    "format": "solo",
    "house": "random",
    "options": {"m3/auction": {"rounds": 1}},
}
MODEL = {"tool_protocol": "text", "max_tokens": 24, "max_tries": 1, "price": {"input": 0, "output": 0}}


def collect() -> None:
    teacher = {"name": "teacher", "agent": f"{HERE / 'teacher.py'}:Teacher", **MODEL}
    arena.run(GAME | {"seeds": 30, "entrants": [teacher]}, OUT / "lessons", backend="local")
    write_table(OUT / "lessons", "transcripts", OUT / "lessons.jsonl")


def train() -> None:
    lessons = load_dataset("json", data_files=str(OUT / "lessons.jsonl"), split="train")
    # The file trains as it is. Split like this, the loss covers the reply alone, and it learns far sooner.
    lessons = lessons.map(
        lambda row: {"prompt": row["messages"][:-1], "completion": row["messages"][-1:]},
        remove_columns=lessons.column_names,
    )
    settings = SFTConfig(
        str(OUT / "trainer"),
        num_train_epochs=1,
        per_device_train_batch_size=2,
        learning_rate=2e-4,
        warmup_steps=5,
        use_cpu=True,
        bf16=False,
        gradient_checkpointing=False,
        save_strategy="no",
        report_to="none",
    )
    trainer = SFTTrainer(BASE, settings, train_dataset=lessons)
    # The top layers are enough, and take half the time.
    trainer.model.requires_grad_(False)
    trainer.model.model.layers[-12:].requires_grad_(True)
    trainer.train()
    trainer.save_model(str(OUT / "checkpoint"))


def compare() -> None:
    actor = {"agent": f"{HERE.parent / 'local_weights.py'}:LocalWeights", **MODEL, "stop_timeout": 3600}
    entrants = [
        {"name": name, "params": {"checkpoint": checkpoint}, **actor}
        for name, checkpoint in (("base", BASE), ("tuned", str(OUT.resolve() / "checkpoint")))
    ]
    anchors = [{"name": name, "agent": name} for name in ("heuristic", "random")]
    unseen = {"seeds": list(range(1001, 1041)), "entrants": [*entrants, *anchors]}
    arena.run(GAME | unseen, OUT / "exam", backend="local")
    print(arena.rate(OUT / "exam", anchor="base")[["entrant", "elo", "low", "high", "flags"]])
    print(arena.gate(OUT / "exam", entrants=["tuned"], anchor="base", tolerance=0).to_string())


if __name__ == "__main__":
    collect()
    if not (OUT / "checkpoint").exists():
        train()
    compare()
