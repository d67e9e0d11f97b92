#!/usr/bin/env python3
"""Prints table.tsv, whose format mod.rs explains.

Usage: derive.py SCHEMA CHECKOUT...

SCHEMA is the output of `terraform providers schema -json` for the AWS, Azure and Google providers.
Each CHECKOUT is a work tree of provider-upjet-aws, -azure or -gcp.
"""
import json
import re
import sys
from collections.abc import Iterator
from pathlib import Path
from typing import Any

# A field of a Go struct, or a block of Terraform's schema.
Record = dict[str, Any]
Structs = dict[str, list[Record]]

MARKER = "// +crossplane:generate:reference:"
FIELD = re.compile(r'\t(\w+) +[\[\]*]*(\S+) +`json:"(\w+)[^"]*" tf:"([^",]*)')


def structs(package: Path) -> Structs:
    """The fields of each struct in a Go package, with the markers above them."""
    found: Structs = {}
    fields: list[Record] = []
    markers: dict[str, str] = {}
    for file in sorted(package.glob("zz_*_types.go")):
        for line in file.read_text().splitlines():
            if start := re.match(r"type (\w+) struct", line):
                fields = found[start[1]] = []
            elif line.strip().startswith(MARKER):
                key, _, value = line.strip().removeprefix(MARKER).partition("=")
                markers[key] = value
            elif field := FIELD.match(line):
                names = dict(zip(("go", "type", "json", "terraform"), field.groups(), strict=True))
                fields.append({**names, "markers": markers})
                markers = {}
    return found


def references(types: Structs, struct: str, block: Record, service: str, prefix: str = "") -> Iterator[str]:
    """The references within a struct, which stands for a block of Terraform's schema."""
    names = {field["go"]: field["json"] for field in types[struct]}
    for field in types[struct]:
        markers, path = field["markers"], prefix + field["json"]
        if "type" in markers:
            package, _, kind = markers["type"].rpartition(".")
            other = package.split("/")[-2] if package else service
            selector = names.get(markers.get("selectorFieldName", field["go"] + "Selector"))
            if not selector:
                continue
            stem = selector.removesuffix("Selector")
            is_required = block.get("attributes", {}).get(field["terraform"], {}).get("required")
            yield "".join([
                path,
                "/" + stem if stem != field["json"] else "",
                "!" if is_required else "=",
                kind if other == service else f"{kind}.{other}",
            ])
        elif field["type"] in types:
            inner = block.get("block_types", {}).get(field["terraform"], {}).get("block", {})
            yield from references(types, field["type"], inner, service, path + ".")


def search(pattern: str, text: str) -> re.Match[str]:
    return re.search(pattern, text) or sys.exit(f"upstream's source no longer matches {pattern}")


def rows(checkout: Path, blocks: dict[str, Record]) -> Iterator[tuple[str, str]]:
    for package in sorted(checkout.glob("apis/namespaced/*/v*")):
        info = package / "zz_groupversion_info.go"
        if not info.exists():
            continue
        group = search(r'CRDGroup\s*= "(.+)\.m\.upbound\.io"', info.read_text())[1]
        service, types = package.parent.name, structs(package)
        for file in sorted(package.glob("zz_*_terraformed.go")):
            pattern = r'\*(\w+)\) GetTerraformResourceType\(\) string {\s+return "(\w+)"'
            kind, resource = search(pattern, file.read_text()).groups()
            source = file.with_name(file.name.replace("_terraformed", "_types")).read_text()
            parameters = search(r'ForProvider +(\w+) +`json:"forProvider"', source)[1]
            controller = checkout / "internal/controller/namespaced" / service / kind.lower()
            code = "".join(file.read_text() for file in controller.glob("zz_controller.go"))
            found = " ".join(references(types, parameters, blocks.get(resource, {}), service))
            yield f"{kind}.{group}", f"{'name' if 'NewNameAsExternalName' in code else '-'}\t{found}"


def main(schema: str, *checkouts: str) -> None:
    providers = json.loads(Path(schema).read_text())["provider_schemas"].values()
    blocks = {name: it["block"] for each in providers for name, it in each["resource_schemas"].items()}
    table = dict(row for checkout in checkouts for row in rows(Path(checkout), blocks))
    for kind, rest in sorted(table.items()):
        if line := rest.rstrip("\t").removesuffix("-"):
            print(f"{kind}\t{line}")


if __name__ == "__main__":
    if len(sys.argv) < 3:
        sys.exit(__doc__)
    main(*sys.argv[1:])
