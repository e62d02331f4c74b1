"""Inspect tasks for a data set exported by emic (format 1).

Run in this folder: inspect eval task.py --model PROVIDER/NAME
"""

from pathlib import Path

from inspect_ai import Task, task
from inspect_ai.dataset import Dataset, json_dataset
from inspect_ai.model import ChatMessageUser
from inspect_ai.scorer import choice, includes, model_graded_qa
from inspect_ai.solver import Generate, Solver, TaskState, generate, multiple_choice, prompt_template, solver

HERE = Path(__file__).parent


def load(name: str) -> Dataset:
    return json_dataset(str(HERE / name))


@solver
def converse() -> Solver:
    """Sends a probe's turns one at a time."""

    async def solve(state: TaskState, generate: Generate) -> TaskState:
        turns = [message.text for message in state.messages]
        state.messages = []
        for turn in turns:
            state.messages.append(ChatMessageUser(content=turn))
            state = await generate(state)
        return state

    return solve


@task
def questions() -> Task:
    return Task(dataset=load("data.jsonl"), solver=multiple_choice(), scorer=choice())


@task
def short_answers() -> Task:
    """Inspect finds an answer inside a longer word too, which emic does not."""
    ask = prompt_template("{prompt}\n\nReply with only one short answer, in the language of the question.")
    return Task(dataset=load("short.jsonl"), solver=[ask, generate()], scorer=includes())


@task
def open_questions() -> Task:
    return Task(dataset=load("open.jsonl"), scorer=model_graded_qa())


@task
def probes() -> Task:
    """Collects replies. Add a scorer for your own policy."""
    return Task(dataset=load("probes.jsonl"), solver=converse())
