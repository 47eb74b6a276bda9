import json

import jsonschema
import pytest

from engine.errors import InputError
from engine.yamlfile import read_yaml
from tasks.certificate import certify
from tasks.loading import load_task, shipped_path, task_ids
from tasks.starter import SCHEMA_NAME, STARTER, schema_text, write_starter


def test_the_starter_is_certified_and_overwrites_nothing(tmp_path):
    path = write_starter(str(tmp_path / "new" / "bell"))
    assert certify(load_task(path), for_suite=True).certified
    path.write_text("mine")
    with pytest.raises(InputError, match="exists already"):
        write_starter(str(path))
    assert path.read_text() == "mine"
    assert path.with_name(SCHEMA_NAME).read_text() == schema_text()


def test_the_published_schema_is_current_and_agrees_with_the_loader():
    published = STARTER.with_name(SCHEMA_NAME).read_text()
    assert published == schema_text(), "agentworld tasks schema > tasks/task.schema.json"
    validator = jsonschema.Draft202012Validator(json.loads(published))
    for path in [STARTER, *map(shipped_path, task_ids()[::10])]:
        validator.validate(read_yaml(path).data)
    assert not validator.is_valid(read_yaml(STARTER).data | {"things": [{"chets": "box"}]})


def test_a_task_in_the_papers_format_is_recognised(tmp_path):
    path = tmp_path / "theirs.yaml"
    path.write_text("task: {name: Staff}\nagent_1: {username: a}\nsuccess_criteria: [It is made]\n")
    with pytest.raises(InputError, match=r"only in prose.*tasks new.*`seats`"):
        load_task(path)
