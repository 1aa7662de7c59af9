"""The compiler's program types and the engine's are written twice, and must say the same."""

import msgspec

from weiss_client._shared import native
from weiss_server.cards.program import CardProgram


def alternatives(node, root):
    """What a JSON schema's node may be, by the name that tells each from the others."""
    if "$ref" in node:
        return alternatives(root["$defs"][node["$ref"].rpartition("/")[2]], root)
    if choices := node.get("oneOf") or node.get("anyOf"):
        return {name: part for choice in choices for name, part in alternatives(choice, root).items()}
    if words := node.get("enum") or ("const" in node and [node["const"]]):
        return {repr(word): {} for word in words}
    if tag := node.get("properties", {}).get("type"):
        return {f"<{name}>": node for name in alternatives(tag, root)}
    return dict.fromkeys(node["type"] if isinstance(node["type"], list) else [node["type"]], node)


def differences(python, rust):
    found, seen, waiting = [], set(), [("card", python, rust)]
    while waiting:
        path, *nodes = waiting.pop(0)
        ours, theirs = map(alternatives, nodes, (python, rust))
        found += [f"{path}: only one can be {name}" for name in sorted(ours.keys() ^ theirs.keys())]
        for name in ours.keys() & theirs.keys() - {"null"}:
            one, other = ours[name], theirs[name]
            if not one or (id(one), id(other)) in seen:
                continue
            seen.add((id(one), id(other)))
            if name == "array":
                waiting.append((f"{path}[]", one["items"], other["items"]))
                continue
            fields, others = one.get("properties", {}), other.get("properties", {})
            found += [f"{path}{name}: only one has {key}" for key in sorted(fields.keys() ^ others.keys())]
            # Python leaves out a field that has its default.
            omitted = set(other.get("required", ())) - set(one.get("required", ())) - {"type"}
            found += [f"{path}{name}: Rust needs {key}" for key in sorted(omitted)]
            waiting += [(f"{path}{name}.{key}", fields[key], others[key]) for key in fields.keys() & others]
    return found


def schemas():
    return msgspec.json.schema(CardProgram), native.call(native.lib.weiss_describe, {"program_schema": {}})


def test_python_and_rust_have_the_same_program_types():
    assert differences(*schemas()) == []


def test_a_word_or_a_field_that_one_side_lacks_is_found():
    python, rust = schemas()
    python["$defs"]["Pile"]["properties"]["zone"]["enum"].remove("clock")
    del python["$defs"]["AddSoul"]["properties"]["amount"]
    found = "\n".join(differences(python, rust))
    assert "only one can be 'clock'" in found
    assert "only one has amount" in found
