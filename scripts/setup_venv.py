"""Makes .venv and installs a requirements file into it, unless that is already done.

Runs before anything is installed, so it uses the standard library alone.
"""

import hashlib
import os
import subprocess
import sys
import venv
from pathlib import Path

ROOT = Path(__file__).resolve().parent.parent
VENV = ROOT / ".venv"
PYTHON = VENV / ("Scripts/python.exe" if os.name == "nt" else "bin/python")


def main(requirements: Path) -> None:
    stamp = VENV / f"{requirements.name}.installed"
    digest = hashlib.sha256(requirements.read_bytes()).hexdigest()
    if PYTHON.exists() and stamp.exists() and stamp.read_text() == digest:
        return
    print(f"Installing {requirements.name} into .venv. This takes a minute, once.", flush=True)
    if not PYTHON.with_name("pip.exe" if os.name == "nt" else "pip").exists() or not PYTHON.exists():
        venv.create(VENV, with_pip=True, clear=True, symlinks=os.name != "nt")
    install = [str(PYTHON), "-m", "pip", "install", "--quiet", "--disable-pip-version-check"]
    if subprocess.run([*install, "-r", str(requirements)], check=False).returncode:
        sys.exit("The installation failed; pip's reason is above. Run the same command to try again.")
    stamp.write_text(digest)


if __name__ == "__main__":
    main(ROOT / sys.argv[1])
