import pytest

from corefloop.model.resolver import new_resolver
from corefloop.model.settings import ModelSettings


@pytest.fixture
def exported(rule_model, tmp_path):
    (folder := tmp_path / "model").mkdir()
    new_resolver(ModelSettings(), singletons=False).save(folder)
    return folder
