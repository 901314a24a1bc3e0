"""The pages in front of the app: signing in, signing out, and saying why a request is refused."""

import asyncio
from functools import cache
from pathlib import Path
from typing import TYPE_CHECKING
from urllib.parse import urlencode

from starlette.concurrency import run_in_threadpool
from starlette.requests import HTTPConnection, Request
from starlette.responses import HTMLResponse, RedirectResponse, Response

from core.log import log
from core.server.throttle import Throttle
from core.store.database import Store
from core.workflows.accounts import has_accounts, name_key
from core.workflows.sign_ins import sign_in, sign_out

if TYPE_CHECKING:
    from jinja2 import Template

COOKIE = "outfall"
_LARGEST_FORM_BYTES = 16_000


def notice(status: int, title: str, message: str, **form: str) -> Response:
    headers = {"Cache-Control": "no-store", "X-Frame-Options": "DENY"}
    return HTMLResponse(_template().render(title=title, message=message, **form), status, headers)


@cache
def _template() -> Template:
    from jinja2 import Template

    return Template(Path(__file__).with_name("gate.html").read_text("utf-8"), autoescape=True)


class Gate:
    def __init__(self, store: Store, base: str, *, https: bool) -> None:
        self._store, self._base, self._https = store, base, https
        self._throttle = Throttle()
        self._hashing = asyncio.Semaphore(2)  # each password check takes 64 MB

    def challenge(self, request: HTTPConnection) -> Response:
        """Send a person to sign in and then back to where they were going; tell a program that it must."""
        if request.scope.get("method") != "GET" or "text/html" not in request.headers.get("accept", ""):
            return Response("Sign in first.", 401)
        wanted = request.url.path + (f"?{request.url.query}" if request.url.query else "")
        return RedirectResponse(f"{self._base}/sign-in?{urlencode({'next': wanted})}", 303)

    async def sign_in(self, request: Request) -> Response:
        if not has_accounts(self._store):
            return RedirectResponse(f"{self._base}/", 303)
        if request.method != "POST":
            return self._form(200, "", "", request.query_params.get("next", ""))
        length = request.headers.get("content-length", "")
        if not length.isdecimal() or int(length) > _LARGEST_FORM_BYTES or "transfer-encoding" in request.headers:
            return self._form(413, "That name or password is too long.", "", "")
        async with request.form() as form:
            name, password, wanted = (str(form.get(field, "")) for field in ("name", "password", "next"))
        return await self._check(request, name, password, wanted)

    async def sign_out(self, request: Request) -> Response:
        if request.method != "POST":
            return Response(status_code=405, headers={"Allow": "POST"})
        await run_in_threadpool(sign_out, self._store, request.cookies.get(COOKIE, ""))
        response = RedirectResponse(f"{self._base}/sign-in", 303)
        response.delete_cookie(COOKIE, self._base or "/")
        return response

    async def _check(self, request: Request, name: str, password: str, wanted: str) -> Response:
        key, peer = name_key(name)[:60], request.client.host if request.client else ""
        if wait := self._throttle.attempt(key, peer):
            response = self._form(429, f"Too many wrong passwords. Try again in {wait} seconds.", name, wanted)
            response.headers["Retry-After"] = str(wait)
            return response
        async with self._hashing:
            signed_in = await run_in_threadpool(sign_in, self._store, name, password)
        if signed_in is None:
            log.warning("Wrong name or password from %s", peer)  # not the name: people type passwords there
            return self._form(401, "That name or password is wrong.", name, wanted)
        self._throttle.succeeded(key, peer)
        ticket, life = signed_in
        response = RedirectResponse(self._own_path(wanted), 303)
        secure = self._https or request.scope["scheme"] == "https"
        response.set_cookie(
            COOKIE, ticket, int(life.total_seconds()), path=self._base or "/", secure=secure, httponly=True
        )
        return response

    def _form(self, status: int, message: str, name: str, wanted: str) -> Response:
        return notice(status, "Sign in", message, action=f"{self._base}/sign-in", name=name, next=wanted)

    def _own_path(self, wanted: str) -> str:
        """`wanted` if it stays on this server, so that a link to the sign-in page cannot lead elsewhere."""
        inside = wanted.startswith(f"{self._base}/") and not wanted.startswith(("//", "/\\"))
        return wanted if inside and wanted.isprintable() else f"{self._base}/"
