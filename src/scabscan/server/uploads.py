"""Reading uploaded photos into memory."""

from collections.abc import AsyncIterator
from contextlib import asynccontextmanager

from starlette.datastructures import UploadFile
from starlette.exceptions import HTTPException
from starlette.formparsers import MultiPartException, MultiPartParser
from starlette.requests import Request

FIELD = "photos"
MOST_TEXT_FIELDS = 20


def openapi(most: int) -> dict[str, object]:
    file = {"type": "string", "format": "binary"}
    files = {"type": "array", "minItems": 1, "maxItems": most, "items": file}
    form = {"type": "object", "required": [FIELD], "properties": {FIELD: files}}
    return {"requestBody": {"required": True, "content": {"multipart/form-data": {"schema": form}}}}


class _InMemoryParser(MultiPartParser):
    spool_max_size = 0  # Never roll over to a temporary file.
    complete = False

    def on_end(self) -> None:
        self.complete = True


@asynccontextmanager
async def uploaded_photos(request: Request, most: int) -> AsyncIterator[list[UploadFile]]:
    if not request.headers.get("content-type", "").lower().startswith("multipart/form-data"):
        raise HTTPException(415, f"send multipart/form-data, with files in the field `{FIELD}`")
    parser = _InMemoryParser(
        request.headers, request.stream(), max_files=most, max_fields=MOST_TEXT_FIELDS
    )
    try:
        form = await parser.parse()
    except MultiPartException as error:
        status = 413 if error.message.startswith("Too many") else 400
        raise HTTPException(status, error.message) from error
    try:
        # The parser accepts a body that stops early, and the field would lose photos unnoticed.
        if not parser.complete:
            raise HTTPException(400, "the upload ends before its closing boundary")
        photos = [part for part in form.getlist(FIELD) if isinstance(part, UploadFile)]
        if not photos:
            raise HTTPException(422, f"no file in the field `{FIELD}`")
        yield photos
    finally:
        await form.close()
