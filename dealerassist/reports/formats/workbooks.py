"""Opening a workbook from outside. A small file can hold XML that openpyxl would spend gigabytes on."""

import io
import shutil
import zipfile
from contextlib import suppress
from typing import IO, Any
from xml.parsers import expat

from openpyxl import Workbook
from openpyxl.reader.excel import ExcelReader

from dealerassist.common.refusal import Refusal

MAX_UNPACKED = 200 * 2**20
# openpyxl lets go of each row and shared string once it is read, and keeps everything else.
MAX_ITEMS = 1_200_000
MAX_KEPT_ELEMENTS = 200_000
MAX_KEPT_BYTES = 16 * 2**20
MAX_STRING_BYTES = 64 * 2**20
MAX_DEPTH = 64
_ITEMS = {(3, "row"), (2, "si")}

_STRICT = b"http://purl.oclc.org/ooxml/"
_TRANSITIONAL = b"http://schemas.openxmlformats.org/"
_STRICT_NAMESPACES = {
    _STRICT + b"spreadsheetml/main": _TRANSITIONAL + b"spreadsheetml/2006/main",
    _STRICT + b"officeDocument/relationships": _TRANSITIONAL + b"officeDocument/2006/relationships",
}
_NAMESPACES_WITHIN = 2**20


class WorkbookFile:
    def __init__(self, data: bytes) -> None:
        with zipfile.ZipFile(io.BytesIO(data)) as archive:
            if sum(part.file_size for part in archive.infolist()) > MAX_UNPACKED:
                raise Refusal("too-large", f"A workbook may unpack to at most {MAX_UNPACKED // 2**20} MiB.")
            self._data = _from_strict(archive) if _is_strict(archive) else data
        self._archive = _Archive(self._data)

    def open(self, formulas: bool) -> Workbook:
        """A cell has either its formula or the formula's result."""
        reader = ExcelReader(io.BytesIO(self._data), read_only=True, data_only=not formulas, keep_links=False)
        reader.archive = self._archive
        try:
            reader.read()
        except ValueError as error:
            raise error.__cause__ if isinstance(error.__cause__, Refusal) else error from None
        return reader.wb

    @property
    def has_formulas(self) -> bool:
        """Known once it has been opened, as is `asks_to_be_calculated`."""
        return self._archive.measure.has_formulas

    @property
    def asks_to_be_calculated(self) -> bool:
        """It was written by a program that cannot calculate. openpyxl reports this of every workbook."""
        return self._archive.measure.asks_to_be_calculated


def _is_strict(archive: zipfile.ZipFile) -> bool:
    with archive.open("_rels/.rels") as part:
        return _STRICT in part.read(_NAMESPACES_WITHIN)


def _from_strict(archive: zipfile.ZipFile) -> bytes:
    """Strict Open XML has the same cells under other namespaces, which openpyxl does not know."""
    out = io.BytesIO()
    with zipfile.ZipFile(out, "w", zipfile.ZIP_DEFLATED, compresslevel=1) as usual:
        for name in dict.fromkeys(archive.namelist()):
            with archive.open(name) as part, usual.open(name, "w") as copy:
                start = part.read(_NAMESPACES_WITHIN)
                for strict, transitional in _STRICT_NAMESPACES.items():
                    start = start.replace(strict, transitional)
                copy.write(start)
                shutil.copyfileobj(part, copy)
    return out.getvalue()


class _Archive(zipfile.ZipFile):
    """Measures each part when it is first asked for, so that one that is never read costs nothing."""

    def __init__(self, data: bytes) -> None:
        super().__init__(io.BytesIO(data))
        self._measured: set[object] = set()
        self.measure = _Measure()

    def read(self, name: Any, pwd: bytes | None = None) -> bytes:
        self._require_small(name, streamed=False)
        return super().read(name, pwd)

    def open(self, name: Any, *args: Any, **kwargs: Any) -> IO[bytes]:
        self._require_small(name, streamed=True)
        return super().open(name, *args, **kwargs)

    def _require_small(self, name: Any, streamed: bool) -> None:
        if name not in self._measured:
            self._measured.add(name)
            with super().open(name) as part:
                self.measure.add(part, self.getinfo(name).file_size, streamed)


class _Measure:
    def __init__(self) -> None:
        self._items = self._kept = 0
        self.has_formulas = self.asks_to_be_calculated = False

    def add(self, part: IO[bytes], size: int, streamed: bool) -> None:
        parser = expat.ParserCreate()
        depth = 0
        kept_before = self._kept
        item_ended = 0

        def start(tag: str, attributes: dict[str, str]) -> None:
            nonlocal depth, kept_before
            depth += 1
            if depth == 5 and tag.rpartition(":")[2] == "f":
                self.has_formulas = True
            if depth == 2 and attributes.get("fullCalcOnLoad") in ("1", "true"):
                self.asks_to_be_calculated = True
            if depth <= 3 and (depth, tag.rpartition(":")[2]) in _ITEMS:
                kept_before = self._kept
            self._kept += 1
            if depth > MAX_DEPTH or self._kept > MAX_KEPT_ELEMENTS:
                raise _too_much()

        def end(tag: str) -> None:
            nonlocal depth, item_ended
            if depth <= 3 and streamed and (depth, tag.rpartition(":")[2]) in _ITEMS:
                self._items += 1
                self._kept = kept_before
                item_ended = parser.CurrentByteIndex
                if self._items > MAX_ITEMS or (depth == 2 and size > MAX_STRING_BYTES):
                    raise _too_much()
            depth -= 1

        parser.StartElementHandler = start
        parser.EndElementHandler = end
        parser.StartDoctypeDeclHandler = _no_doctype
        if not streamed and size > MAX_KEPT_BYTES:
            raise _too_much()
        with suppress(expat.ExpatError):  # openpyxl stops at the same place, if it reads the part as XML
            while chunk := part.read(2**20):
                parser.Parse(chunk)
                if part.tell() - item_ended > MAX_KEPT_BYTES:
                    raise _too_much()


def _no_doctype(*declared: object) -> None:
    raise Refusal("bad-file", "The workbook declares a document type, which no spreadsheet program writes.")


def _too_much() -> Refusal:
    return Refusal("too-large", "The workbook holds more than can be read. Save the sheet as CSV UTF-8.")
