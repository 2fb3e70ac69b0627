import sys
from pathlib import Path

# The shop and the coherence checker are measured by the benchmarks, and checked here.
sys.path.append(str(Path(__file__).parents[2] / "benchmarks"))
