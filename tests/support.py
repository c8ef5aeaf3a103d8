import json


def edited(source, before, after):
    assert before in source
    return source.replace(before, after)


def score(graded):
    assert graded.status == "graded", graded.reason
    return round(sum(row.score for row in graded.rows), 6)


def lost(graded):
    assert graded.status == "graded", graded.reason
    return [row for row in graded.rows if not row.passed]


def causes(graded):
    return {row.mistake for row in lost(graded)} - {None}


def notebook_of(*cells, kernel="python3"):
    code = [{"cell_type": "code", "source": cell.splitlines(keepends=True)} for cell in cells]
    text = {"cell_type": "markdown", "source": "def value_iteration(): not code"}
    return json.dumps({"cells": [text, *code], "metadata": {"kernelspec": {"name": kernel}}})
