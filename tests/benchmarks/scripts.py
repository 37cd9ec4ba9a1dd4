"""Running a long script again after one line of it has changed."""

import random
import statistics
import time

import tweenery
from tweenery.edit.document import Document
from tweenery.script.compiler import Compiler

KINDS = "CUBE SIZE {}", "SPHERE RADIUS {}", "CYLINDER HEIGHT {}", "CONE RADIUS {}"
COMMANDS = (
    "CHANGE POSITION {name} TO {a} {b} lift FROM {first} TO {last}",
    "CHANGE POSITION {name} BY 0 {a} 0 FROM {first} TO {last} THERE AND BACK REPEAT 3 TIMES",
    "CHANGE ROTATION {name} BY 0 360 * {b} 0 FROM {first} TO {last} EASE IN OUT",
    "CHANGE COLOR {name} TO {a} {b} 1 FROM {first} TO {last}",
    "SET SIZE {name} {a} AT {first}",
    "MOVE {name} ALONG arc FROM {first} TO {last} LEAVING",
    "FADE OUT {name} FROM {first} TO {last}",
)
ROUNDS = 10


def script(scale):
    dice, objects = random.Random(1), 128 * scale
    lines = ["LET lift = 2", "PATH arc 0 0 0, 1 2 0, 3 0 1"]
    for index in range(objects):
        kind = dice.choice(KINDS).format(round(dice.uniform(0.2, 1), 3))
        lines.append(
            f"OBJECT o{index} {kind} AT {index % 16} 0 {index // 16} COLOR {dice.random():.2f} 0.5 0.5"
        )
    lines += ["SCENE START", "LOOK AT o0 FROM 0 TO 20 UNTIL 100"]
    for _ in range(500 * scale - 1):
        first, a, b = dice.randrange(200), round(dice.random(), 2), round(dice.random(), 2)
        name = f"o{dice.randrange(objects)}"
        lines.append(
            dice.choice(COMMANDS).format(name=name, a=a, b=b, first=first, last=first + dice.randint(5, 60))
        )
    return lines


def recompiling(scale):
    """Seconds, with the undo step and the next frame's pose. An object's line and a command's take turns."""
    lines, compiler, document = script(int(scale)), Compiler(), Document(tweenery.Project.empty())
    evaluator, times = tweenery.Evaluator(document.project), []
    for number in range(ROUNDS + 1):
        if number % 2:
            lines[5] = f"OBJECT o3 SPHERE RADIUS {1 + number}"
        else:
            lines[-1] = f"CHANGE POSITION o5 BY {number} 0 0 FROM 0 TO 50"
        began = time.perf_counter()
        outcome = compiler.run(document.project, 0, "\n".join(lines))
        document.apply("Edit Script", lambda _, outcome=outcome: outcome.project)
        (evaluator := evaluator.updated(document.project)).at(1.0)
        times.append(time.perf_counter() - began)
        assert not outcome.problems
    return {"first": times[0], "again": statistics.median(times[1:])}
