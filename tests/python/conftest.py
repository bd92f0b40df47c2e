"""Makes Hypothesis draw the same examples on every run, and write nothing to the source tree."""

import os
import tempfile

import hypothesis

hypothesis.configuration.set_hypothesis_home_dir(
    os.path.join(tempfile.gettempdir(), f"wefft-hypothesis-{os.getuid()}")
)
hypothesis.settings.register_profile(
    "seeded",
    derandomize=True,
    database=None,
    deadline=None,
    max_examples=int(os.environ.get("WEFFT_TEST_EXAMPLES", "1000")),
    suppress_health_check=list(hypothesis.HealthCheck),
)
hypothesis.settings.load_profile("seeded")
