"""What a model file says about itself."""

from typing import Annotated, Any, Self

from pydantic import BaseModel, Field, model_validator

MODEL_FORMAT = 2
METADATA_KEY = "scabscan"
LARGEST_SIZE = 16384
CropSide = Annotated[int, Field(ge=8, le=1024)]


class ModelSpec(BaseModel):
    format: int = MODEL_FORMAT
    name: str
    network: str
    switches: dict[str, bool | str] = {}
    classes: tuple[str, ...] = Field(min_length=1)
    size: int = Field(640, ge=32, le=LARGEST_SIZE)
    """A photo is first looked at with as many pixels as a square of this side."""
    ear_size: float | None = Field(None, ge=8, le=256)
    """If set, a photo is looked at again with its median ear about this many pixels long."""
    tile: int = Field(768, ge=544, le=4096, multiple_of=32)
    """With an `ear_size`, the longest side that the detector takes at once. It bounds memory."""
    crop_size: tuple[CropSide, CropSide] | None = None
    """Width and height of the ear crops that the grader takes, if the model has one."""
    crowd_crop_size: tuple[CropSide, CropSide] | None = None
    """A smaller size that it also knows, for the many small ears of a canopy."""
    min_score: float = Field(0.35, gt=0, lt=1)
    best_score_needed: float = Field(0, ge=0, lt=1)
    """Where no ear scores this much, the photo is taken not to show wheat."""
    diseased_above: float = Field(0.5, gt=0, lt=1)
    """The probability of disease past which an ear is called diseased."""
    false_alarm_rate: float | None = Field(None, ge=0, le=100)
    """Percent of ears called diseased in photos with no known disease, where it was measured."""
    provenance: dict[str, Any] = {}
    card: str = ""
    """Markdown: data, terms, figures and failures."""

    @model_validator(mode="after")
    def _migrate(self) -> Self:
        if self.format == 1:
            self.format = 2
            if self.network == "scabnet":
                self.switches = {"activation": "silu"} | self.switches
        return self
