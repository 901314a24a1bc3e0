"""Routes for other systems: health for monitoring, and a plant's status for SCADA."""

import msgspec
from starlette.concurrency import run_in_threadpool
from starlette.requests import Request
from starlette.responses import Response

from core.errors import OutfallError
from core.log import report_unexpected
from core.store.database import Store
from core.store.housekeeping import free_bytes
from core.workflows.accounts import has_accounts
from core.workflows.tokens import is_token

_LOW_DISK_BYTES = 50_000_000


async def health(store: Store, _request: Request) -> Response:
    """Says only whether the store can be read and has room, since anyone may ask."""
    try:
        has_accounts(store)
        state = "ok" if free_bytes(store) > _LOW_DISK_BYTES else "disk full"
    except OutfallError, OSError:
        state = "store unreadable"
    return _json(200 if state == "ok" else 503, {"status": state})


async def status(store: Store, request: Request) -> Response:
    scheme, _, token = request.headers.get("authorization", "").partition(" ")
    if scheme.lower() != "bearer" or not is_token(store, token.strip()):
        response = _json(401, {"error": "Send a token in the header Authorization: Bearer TOKEN."})
        response.headers["WWW-Authenticate"] = "Bearer"
        return response
    if request.method != "GET":
        return _json(405, {"error": "This route only answers GET."})
    return await run_in_threadpool(_plant_status, store, request.query_params.get("plant", ""))


def _plant_status(store: Store, name: str) -> Response:
    from core.workflows.data import snapshot
    from core.workflows.plants import plant_named
    from core.workflows.status import status_json

    try:
        entry = plant_named(store, name)
    except OutfallError as error:
        return _json(404, {"error": str(error) if name else "Name the plant: ?plant=NAME."})
    try:
        return _json(200, {"plant": entry.value.name} | status_json(snapshot(store, entry.id)))
    except OutfallError as error:
        return _json(503, {"error": str(error)})
    except Exception as error:
        return _json(500, {"error": report_unexpected(error)})


def _json(code: int, body: object) -> Response:
    """msgspec writes NaN as null, which every JSON reader accepts."""
    return Response(msgspec.json.encode(body), code, {"Cache-Control": "no-store"}, "application/json")
