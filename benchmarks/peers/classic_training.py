"""The textbook network, batched, against dense one-hot products in float64 a poem at a time."""

from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import numpy as np
from threadpoolctl import threadpool_limits

from inkwright.engines.corpus.files import read_sources
from inkwright.engines.poem.corpus import read_poems
from inkwright.models.verse.recipes import PRESETS
from inkwright.models.verse.trainer import VerseTrainer, untrained
from peers.racing import race


def textbook_gradients(weights, inputs, targets):
    entry, recurrent, output = weights
    states, one_hots, errors, loss = [np.zeros(len(recurrent))], [], [], 0.0
    for token, target in zip(inputs, targets, strict=True):
        one_hots.append(np.eye(1, len(entry), token)[0])
        states.append(np.tanh(one_hots[-1] @ entry + states[-1] @ recurrent))
        chances = np.exp(output @ states[-1])
        chances /= chances.sum()
        loss -= np.log(chances[target])
        errors.append(chances - np.eye(1, len(entry), target)[0])
    gradients, later = [np.zeros_like(w) for w in weights], np.zeros(len(recurrent))
    for t in reversed(range(len(errors))):
        inner = (errors[t] @ output + recurrent @ later) * (1 - states[t + 1] ** 2)
        gradients[0] += np.outer(one_hots[t], inner)
        gradients[1] += np.outer(states[t], inner)
        gradients[2] += np.outer(errors[t], states[t + 1])
        later = inner
    return loss, gradients


def run(data: Path, minutes: float) -> None:
    poems = read_poems(read_sources([data / "poems/tang.txt.gz"])).documents
    model, names = untrained(poems, PRESETS["classic"], 0), ("input0", "recurrent0", "output")
    weights = [model.network.weights[name].astype(np.float64) for name in names]

    def one_poem(number):
        batch = model.scoring_batch(poems, np.array([number]))
        return batch, textbook_gradients(weights, batch.cues.previous[:, 0], batch.targets[:, 0])

    batch, (_, expected) = one_poem(0)
    for name, gradient in zip(names, expected, strict=True):
        np.testing.assert_allclose(model.network.gradients(*batch)[1][name], gradient, atol=1e-4)

    def textbook(number):
        batch, (_, gradients) = one_poem(number)
        for tensor, gradient in zip(weights, gradients, strict=True):
            tensor -= 0.002 * gradient
        return batch.targets.size

    with ThreadPoolExecutor(2) as pool:

        def batched(**changes):
            recipe = PRESETS["small-rnn"].recipe.model_copy(update={"shard_tokens": 1000} | changes)
            trainer = VerseTrainer(
                untrained(poems, PRESETS["classic"], 0), poems, {}, poems[:1], recipe, 0, pool
            )

            def steps(number):
                with threadpool_limits(1):
                    return sum(trainer.step(5 * number + n, 0.002)[1] for n in range(5))

            return steps

        contenders = {
            "Inkwright": batched(),
            "Inkwright with a full softmax": batched(shortlist=0),
            "One-hot, float64": textbook,
        }
        race("Characters a second in training, on two threads", contenders, rounds=7)
