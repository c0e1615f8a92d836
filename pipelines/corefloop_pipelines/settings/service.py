"""The `service` section of a workspace's settings."""

from datetime import UTC, datetime
from ipaddress import ip_address

from cronsim import CronSim, CronSimError
from pydantic import Field, NonNegativeInt, PositiveFloat, field_validator

from corefloop.common.settings import Settings


class ServiceSettings(Settings):
    retrain_every: NonNegativeInt = 0
    retrain_cron: str | None = None
    overlap: float = Field(default=0.0, ge=0, le=1)
    lease_seconds: PositiveFloat = 600
    require_tokens: bool = False
    allowed_hosts: tuple[str, ...] = ()
    allowed_origins: tuple[str, ...] = ()
    entity_types: tuple[str, ...] = ()

    @field_validator("retrain_cron")
    @classmethod
    def _is_a_schedule(cls, cron: str | None) -> str | None:
        if cron is not None:
            try:
                CronSim(cron if len(cron.split()) == 5 else "", datetime.now(UTC))
            except CronSimError as error:
                raise ValueError(f'{error}. Give five fields, such as "0 2 * * *"') from None
        return cron

    def needs_tokens(self, host: str) -> bool:
        """Even while the workspace has none. Once it has had one, they are always needed."""
        return self.require_tokens or not is_loopback(host)


def is_loopback(host: str) -> bool:
    try:
        address = ip_address(host)
    except ValueError:
        return host == "localhost"
    return (getattr(address, "ipv4_mapped", None) or address).is_loopback
