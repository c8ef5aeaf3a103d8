"""Checking `packages` against what this Python has."""

from importlib import metadata

from packaging.requirements import Requirement
from packaging.utils import canonicalize_name

from autograder.authoring.config import Config
from autograder.errors import InputError
from autograder.judge.execution.packages import install_command, installed


def require_packages(config: Config) -> None:
    for text in config.packages:
        requirement = Requirement(text)
        if not (found := next(iter(metadata.distributions(name=requirement.name)), None)):
            if names := metadata.packages_distributions().get(requirement.name):
                problem = f"has {requirement.name}, which pip calls {names[0]}. Use that name"
                raise config.error(("packages",), problem)
        elif not requirement.specifier.contains(found.version, prereleases=True):
            raise InputError(
                f"This homework needs {text}, and this Python has version {found.version}. "
                f"Run: {install_command([text])}"
            )
        elif canonicalize_name(requirement.name) == "mdp-homework":
            problem = f"has {text}, which holds the answers. Take it out"
            raise config.error(("packages",), problem)
    installed(config.packages)
