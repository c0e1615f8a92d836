import random
import time
from concurrent.futures import ThreadPoolExecutor

from corefloop_pipelines.cluster import fan_out


def test_a_seed_holds_on_a_worker_with_several_threads():
    shared = random.Random()

    def draw(seed):
        shared.seed(seed)
        time.sleep(0.01)  # Any other job could run here.
        return shared.random()

    with ThreadPoolExecutor(4) as worker:
        drawn = list(worker.map(lambda seed: fan_out.alone(draw, (seed,)), range(4)))
    assert drawn == [random.Random(seed).random() for seed in range(4)]
