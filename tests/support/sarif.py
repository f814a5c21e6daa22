"""Small SARIF files, with only what a test is about."""

import json


def result(uri="a.py", line=1, *, text="Too slow", rule="R1", region=None, **more):
    artifact = {"uri": uri} if isinstance(uri, str) else uri
    physical = {"artifactLocation": artifact, "region": {"startLine": line} if region is None else region}
    return {"ruleId": rule, "message": {"text": text}, "locations": [{"physicalLocation": physical}]} | more


def run(*results, name="lint", rules=(), **more):
    return {"tool": {"driver": {"name": name, "rules": rules}}, "results": results} | more


def log(*runs):
    return json.dumps({"version": "2.1.0", "runs": runs}).encode()
