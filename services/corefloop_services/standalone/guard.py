"""Who may call a bento: whoever has its token; without one, this machine, unless it is open."""

import hmac
import os

from starlette.types import ASGIApp, Scope

from corefloop_services.app.admission import Admission, is_local
from corefloop_services.schemas.refusal import Refusal


class BentoGuard(Admission):
    def __init__(self, app: ASGIApp) -> None:
        super().__init__(app)
        self._token = os.environ.get("COREFLOOP_TOKEN", "").strip().encode()
        self._is_open = os.environ.get("COREFLOOP_OPEN", "").lower() in ("1", "true", "yes")

    async def identify(self, scope: Scope, token: str | None) -> None:
        if self._token and not hmac.compare_digest((token or "").encode(), self._token):
            raise Refusal(401, "This service needs its token. Send `Authorization: Bearer TOKEN`.")
        if not (self._token or self._is_open or is_local(scope)):
            raise Refusal(
                403,
                "This service has no token, so it answers only its own machine. Start it with "
                "COREFLOOP_TOKEN set to a token for callers to send, or with COREFLOOP_OPEN=true "
                "to answer anyone.",
            )
