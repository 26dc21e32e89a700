import json
import sys
from importlib import import_module
from pathlib import Path

MODULES = (
    "double_hand",
    "poker",
    "verifying",
    "memory",
    "start_up",
    "pages",
    "teaching",
    "commands",
    "storage",
    "restoring",
    "latency",
    "proxied",
    "painting",
    "growth",
    "soak",
)

figures = []
for name in sys.argv[1:] or MODULES:
    for figure in import_module(f"benchmarks.{name}").run():
        print(f"{'met   ' if figure.met else 'MISSED'} {figure.value:8} (target {figure.target}) {figure.measure}")
        print(f"{'':16}{figure.note}", flush=True)
        figures.append({name: getattr(figure, name) for name in ("measure", "value", "target", "met")})
Path("build").mkdir(exist_ok=True)
Path("build/bench.json").write_text(json.dumps(figures, indent=2) + "\n")
