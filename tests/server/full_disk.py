"""Really fill the small disk that OUTFALL_STORE is on: `python -m tests.server.full_disk SCRATCH`."""

import os
import shutil
import sys
from contextlib import suppress
from pathlib import Path

import httpx2

from core.store.database import open_store
from core.workflows.tokens import add_token
from tests.server.plant_files import import_plant, readings_file
from tests.server.running import PASSWORD, add_people, outfall_serve
from tests.support import ADMIN, cli, cli_table


def fill(filler, leaving):
    with suppress(OSError), filler.open("ab", buffering=0) as file:
        while True:
            file.write(bytes(4096))
    os.truncate(filler, max(filler.stat().st_size - leaving, 0))


def refused_plainly(result):
    return result.exit_code == 1 and "disk is full" in result.stderr


def check(scratch):
    store = open_store()
    filler = store.folder.parent / "filler"
    import_plant(scratch, trained=True)
    add_people(store)
    bearer = {"authorization": f"Bearer {add_token(store, ADMIN, 'SCADA')}"}
    predicted, more = cli_table("predict", "Works"), readings_file(scratch / "more.csv", "2024-06-01", 400)

    with outfall_serve(store) as (_, port), httpx2.Client(base_url=f"http://127.0.0.1:{port}", trust_env=False) as web:
        fill(filler, 0)
        assert web.get("/health").json() == {"status": "disk full"}
        assert web.post("/sign-in", data={"name": "viewer", "password": PASSWORD}, timeout=60).status_code == 303
        assert web.get("/api/status?plant=Works", headers=bearer, timeout=120).status_code == 200
        assert refused_plainly(cli("train", "Works", "--models", "linear", "--use"))
        assert cli_table("predict", "Works").equals(predicted)
        assert cli("backup", scratch).exit_code == 0
        assert "could not be written" in cli("backup", store.folder.parent).stderr
        filler.unlink()

    cli("readings", "Works")  # the last connection to close gives back the room of SQLite's side files
    fill(filler, 0)
    assert cli_table("predict", "Works").equals(predicted)
    assert cli("backup", scratch / "second.zip").exit_code == 0

    refusals = 0
    for free in range(0, shutil.disk_usage(filler).total, 8192):
        fill(filler, free)
        result = cli("import", "Works", more)
        filler.unlink()
        assert result.exit_code == 0 or refused_plainly(result), result.stderr
        assert len(cli_table("readings", "Works")) == 2 * (120 + 400 * (result.exit_code == 0))
        if result.exit_code == 0:
            break
        refusals += 1
    assert result.exit_code == 0 and refusals > 3


if __name__ == "__main__":
    check(Path(sys.argv[1]))
