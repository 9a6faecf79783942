"""Settings: a flag beats a HEALER_* variable, which beats a line of the env file."""

import logging
import os
import re
import sys
from collections.abc import Mapping
from pathlib import Path
from typing import Annotated, Any, Literal

from pydantic import BeforeValidator, Field, ValidationError, field_validator
from pydantic_settings import BaseSettings, DotEnvSettingsSource, NoDecode, SettingsConfigDict

from healer.errors import HealerError
from healer.policy.load import nearest
from healer.policy.units import Duration

SYSTEM_ENV_FILE = Path("/etc/healer/healer.env")
SYSTEM_STATE_DIR = Path("/var/lib/healer")

_HTCONDOR_VARIABLE = re.compile(r"CONDOR_CONFIG|(?i:_CONDOR_)[\w.]+")
_MEANT_FOR_US = re.compile(r"\s*(?:export\s+)?((?:HEALER|_?CONDOR)_[\w.]+)", re.IGNORECASE)


def _default_state_dir() -> Path:
    if SYSTEM_STATE_DIR.is_dir():
        return SYSTEM_STATE_DIR
    return Path(os.environ.get("XDG_STATE_HOME") or "~/.local/state", "healer").expanduser()


def _words(value: object) -> object:
    return value.replace(",", " ").split() if isinstance(value, str) else value


_Lower = BeforeValidator(lambda value: str(value).lower())


class Settings(BaseSettings):
    model_config = SettingsConfigDict(
        env_prefix="HEALER_",
        env_file_encoding="utf-8-sig",
        env_ignore_empty=True,
        dotenv_filtering="match_prefix",  # the file may hold HTCondor's variables too
        frozen=True,
    )

    policy: Path | None = Field(None, description="A policy file, or a folder of them. Default: the shipped policy.")
    state_dir: Path = Field(
        default_factory=_default_state_dir,
        description="Where the journal is kept. Default: `/var/lib/healer` if it exists, else `~/.local/state/healer`.",
    )
    interval: Duration = Field(30, ge=0.05, description="The time between cycles.")
    listen: str = Field("127.0.0.1:9735", description="The address of `/metrics`, `/healthz` and `/readyz`.")
    pool: str | None = Field(None, description="The collector. Default: the one in HTCondor's configuration.")
    schedd: Annotated[list[str], NoDecode, BeforeValidator(_words)] = Field(
        [], description="The schedds to heal, by name. Default: the local one."
    )
    all_schedds: bool = Field(False, description="Heal every schedd that the collector knows, as they come and go.")
    elastic_pool: bool = Field(False, description="Slots come on demand, so those present now are no limit.")
    dry_run: bool = Field(False, description="Report what would be done, and change no job.")
    deadline: Duration = Field(60, ge=1, description="How long one call to a schedd may take.")
    retention: Duration = Field(30 * 86400, ge=3600, description="How long the journal keeps its entries.")
    log_level: Annotated[Literal["debug", "info", "warning", "error"], _Lower] = Field(
        "info", description="`debug`, `info`, `warning` or `error`."
    )
    log_format: Annotated[Literal["auto", "json", "text"], _Lower] = Field(
        "auto", description="`json`, `text`, or `auto` for text on a terminal and JSON elsewhere."
    )

    @field_validator("listen")
    @classmethod
    def _has_host_and_port(cls, listen: str) -> str:
        found = re.fullmatch(r"(\S+):(\d{1,5})", listen)
        if not found or int(found[2]) > 65535:
            raise ValueError(f"{listen!r} is not a host and a port, such as 127.0.0.1:9735")
        return listen


def load(env_file: Path | None = None, **flags: Any) -> Settings:
    """Flags that were not given are None."""
    env_file = env_file or Path(os.environ.get("HEALER_ENV_FILE") or SYSTEM_ENV_FILE)
    if env_file != SYSTEM_ENV_FILE and not env_file.is_file():
        raise HealerError(f"the env file {env_file} does not exist")
    given = {name: value for name, value in flags.items() if value not in (None, [])}
    try:
        is_closed = env_file == SYSTEM_ENV_FILE and not os.access(env_file, os.R_OK)  # as to a job's owner
        if not is_closed:
            _pass_on_to_htcondor(_variables_in(env_file))
        return Settings(_env_file=None if is_closed else env_file, **given)
    except (OSError, UnicodeError) as error:
        raise HealerError(f"cannot read the env file {env_file}: {error}") from None
    except ValidationError as error:
        mistake = error.errors()[0]
        name = str(mistake["loc"][0]).removeprefix("healer_")
        if mistake["type"] == "extra_forbidden":
            raise HealerError(f"{env_file}: unknown setting {name!r}{nearest(name, Settings.model_fields)}") from None
        where = f"--{name.replace('_', '-')}" if name in given else f"HEALER_{name.upper()}"
        raise HealerError(f"{where}: {mistake['msg'].removeprefix('Value error, ')}") from None


def _variables_in(env_file: Path) -> Mapping[str, str | None]:
    """The library skips a line that it cannot read. Were that HEALER_DRY_RUN, healer would act in earnest."""
    logging.getLogger("dotenv").setLevel(logging.ERROR)
    variables = DotEnvSettingsSource(Settings, env_file, case_sensitive=True, env_ignore_empty=False).env_vars
    for number, line in enumerate(env_file.read_text("utf-8-sig").split("\n"), 1):
        if "\0" in line or ((found := _MEANT_FOR_US.match(line)) and found[1] not in variables):
            raise HealerError(f"{env_file}:{number}: this line is not `NAME=value`")
    return variables


def _pass_on_to_htcondor(variables: Mapping[str, str | None]) -> None:
    """systemd gives the service all of the file's variables, so a command must have HTCondor's among them too."""
    is_loaded = "htcondor2" in sys.modules
    taken = {name.upper() for name in os.environ}  # HTCondor ignores their case
    if is_loaded and os.environ.get("CONDOR_CONFIG") == os.devnull:  # the bindings put that where they find none
        taken.remove("CONDOR_CONFIG")
    added = {
        name: value
        for name, value in variables.items()
        if _HTCONDOR_VARIABLE.fullmatch(name) and name.upper() not in taken and value is not None
    }
    os.environ.update(added)
    if added and is_loaded:
        from healer.condor.bindings import htcondor

        htcondor.reload_config()
