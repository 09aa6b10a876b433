#!/usr/bin/env python3
"""Build the QGIS plugin's ZIP, as plugins.qgis.org and QGIS's "Install from ZIP" take it."""

import argparse
import configparser
import io
import zipfile
from pathlib import Path

ROOT = Path(__file__).resolve().parent.parent
PLUGIN = ROOT / "qgis" / "geocluster"
SOURCES = ("*.py", "*.json", "*.svg")


def read_metadata(repository: str | None, email: str | None) -> configparser.ConfigParser:
    metadata = configparser.ConfigParser(interpolation=None)
    metadata.optionxform = str  # type: ignore[assignment,method-assign]
    metadata.read(PLUGIN / "metadata.txt")
    general = metadata["general"]
    if repository:
        general.update(repository=repository, homepage=repository, tracker=f"{repository}/issues")
    if email:
        general["email"] = email
    return metadata


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument(
        "folder", nargs="?", type=Path, default=ROOT / "build", help="to write it in"
    )
    parser.add_argument("--repository", metavar="URL", help="where the source is published")
    parser.add_argument("--email", help="of whoever publishes it")
    args = parser.parse_args()

    metadata = read_metadata(args.repository, args.email)
    text = io.StringIO()
    metadata.write(text, space_around_delimiters=False)
    contents = {file.name: file.read_bytes() for kind in SOURCES for file in PLUGIN.glob(kind)} | {
        "metadata.txt": text.getvalue().encode(),
        "LICENSE": (ROOT / "LICENSE").read_bytes(),
        "README.md": (ROOT / "docs" / "qgis.md").read_bytes(),
    }
    args.folder.mkdir(parents=True, exist_ok=True)
    file = args.folder / f"geocluster-qgis-{metadata['general']['version']}.zip"
    with zipfile.ZipFile(file, "w") as archive:
        for name, data in sorted(contents.items()):
            # With no date of its own, the same sources give the same bytes.
            entry = zipfile.ZipInfo(f"{PLUGIN.name}/{name}")
            entry.external_attr = 0o100644 << 16
            archive.writestr(entry, data, zipfile.ZIP_DEFLATED)
    print(file)


if __name__ == "__main__":
    main()
