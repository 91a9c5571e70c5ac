import runpy
from pathlib import Path

import numpy as np
import pytest


@pytest.mark.parametrize("hidden", [6e-5, 1.3e-3])
def test_a_hidden_bend_is_found_to_five_percent(hidden):
    example = runpy.run_path(str(Path(__file__).parents[1] / "examples/find_bend.py"))
    shape = example["drape"](hidden)
    measured = shape + np.random.default_rng(1).normal(0, example["NOISE"], shape.shape)
    assert example["find_bend"](measured) == pytest.approx(hidden, rel=0.05)
