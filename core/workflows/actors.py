"""Who is acting, and what each role may do."""

import getpass
from dataclasses import dataclass
from typing import Literal, get_args

from core.errors import Forbidden

AccessRole = Literal["viewer", "engineer", "administrator"]
ROLES: tuple[AccessRole, ...] = get_args(AccessRole)


@dataclass(frozen=True)
class Actor:
    name: str
    role: AccessRole

    def may(self, role: AccessRole) -> bool:
        return ROLES.index(self.role) >= ROLES.index(role)

    def require(self, role: AccessRole) -> None:
        if not self.may(role):
            raise Forbidden(f"That needs the {role} role, and you are signed in as {self.role}. Ask an administrator.")


OUTFALL = Actor("Outfall", "engineer")  # for work that nobody asked for by name


def os_user() -> Actor:
    """Whoever runs the command line can read the store folder anyway, so acts as administrator."""
    return Actor(getpass.getuser(), "administrator")
