import os
import subprocess
import sys
import zipfile
from pathlib import Path

from hatchling.builders.wheel import WheelBuilder


def test_the_wheel_alone_records_a_built_in_level(tmp_path):
    (wheel,) = WheelBuilder(str(Path(__file__).parents[1])).build(directory=str(tmp_path), versions=["standard"])
    installed = tmp_path / "installé ici"
    with zipfile.ZipFile(wheel) as archive:
        archive.extractall(installed)
    script = "import evenhand as e; e.record(e.run('2-receivers', 'none'), 'a.png', size=(160, 90)); print(e.__file__)"
    environment = os.environ | {"PYTHONPATH": str(installed), "PYTHONUTF8": "1"}
    output = subprocess.check_output([sys.executable, "-c", script], env=environment, encoding="utf-8")
    assert Path(output.strip()).is_relative_to(installed) and Path("a.png").exists()
    assert len(list(installed.glob("*/py.typed"))) == 5
