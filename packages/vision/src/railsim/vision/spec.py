"""The file `ai.ron`."""

from enum import IntEnum
from typing import Annotated

from railsim.schema import About, Spec, Variant

_Confidence = Annotated[float, About("the least score that counts", at_least=0, at_most=1)]
_Overlap = Annotated[
    float, About("of two finds that overlap by more, the worse goes", at_least=0, at_most=1)
]
_Side = Annotated[int, About("of a window", "px", at_least=8, at_most=4096)]
_Triple = tuple[float, float, float]


class Boxes(Variant, frozen=True, kw_only=True):
    """Upright boxes, as Ultralytics exports them: `[1, 4 + classes, candidates]`."""

    confidence: _Confidence
    iou: _Overlap


class Oriented(Variant, frozen=True, kw_only=True):
    """The same with an angle after the scores: `[1, 5 + classes, candidates]`."""

    confidence: _Confidence
    iou: _Overlap


class Retina(Variant, frozen=True, kw_only=True):
    """A torchvision RetinaNet without its post-processing: logits and offsets for each anchor."""

    confidence: _Confidence
    iou: _Overlap


class Crowns(Variant, frozen=True, kw_only=True):
    """railsim's own detector of tree crowns, which needs no file."""

    confidence: _Confidence
    iou: _Overlap


class Layout(IntEnum):
    Nchw = 0
    Nhwc = 1


class ChannelOrder(IntEnum):
    Rgb = 0
    Bgr = 1


class ModelInput(Spec, frozen=True, kw_only=True):
    """A model gets (byte × scale − mean) / std, in its own order of channels."""

    width: _Side
    height: _Side
    layout: Annotated[Layout, About("channels before or after the rows")] = Layout.Nchw
    order: Annotated[ChannelOrder, About("of the channels")] = ChannelOrder.Rgb
    scale: Annotated[float, About("factor on a byte")] = 1 / 255
    mean: Annotated[_Triple, About("of each channel")] = (0.0, 0.0, 0.0)
    std: Annotated[_Triple, About("deviation of each channel", above=0)] = (1.0, 1.0, 1.0)


class FindKind(IntEnum):
    Object = 0
    Tree = 1


class ModelClass(Spec, frozen=True, kw_only=True):
    """One thing that a model knows."""

    name: Annotated[str, About("shown in the report")]
    place: Annotated[str, About("tag of the objects to put there; empty ignores the class")] = ""
    size: Annotated[
        tuple[float, float], About("length and width; a find may be half or twice as long", "m")
    ] = (0.0, 0.0)
    span: Annotated[
        tuple[float, float] | None, About("least and greatest length, instead of `size`", "m")
    ] = None
    confidence: Annotated[float | None, About("instead of the head's", at_least=0, at_most=1)] = (
        None
    )
    kind: Annotated[FindKind, About("which list of the line it goes to")] = FindKind.Object
    conifer: Annotated[str, About("the tag to use for a crown that looks coniferous")] = ""

    def admits(self, length: float) -> bool:
        low, high = self.span or (self.size[0] / 2, self.size[0] * 2 or float("inf"))
        return low <= length <= high


class ModelSpec(Spec, frozen=True, kw_only=True):
    """A detector."""

    id: Annotated[str, About("how `active` and `--model` name it")]
    name: Annotated[str, About("shown in the editor")]
    file: Annotated[str, About("its ONNX file, absolute or from the folder of `ai.ron`")]
    input: Annotated[ModelInput, About("what it is given")] = ModelInput(width=1024, height=1024)
    head: Annotated[Boxes | Oriented | Retina | Crowns, About("what it gives back")] = Oriented(
        confidence=0.25, iou=0.45
    )
    classes: Annotated[tuple[ModelClass, ...], About("all that it has, in its own order")]
    ground_sample: Annotated[float, About("ground for a pixel", "m", at_least=0.005)] = 0.3
    overlap: Annotated[float, About("share by which windows overlap, up to 0.8")] = 0.2
    note: Annotated[str, About("its licence, and how to get it")] = ""

    def __post_init__(self) -> None:
        if not self.classes:
            raise ValueError("`classes` needs at least one entry")
        if isinstance(self.head, Retina) and (self.input.width % 128 or self.input.height % 128):
            raise ValueError("a Retina head needs an input whose sides are multiples of 128")

    @property
    def finds_trees(self) -> bool:
        return any(one.place and one.kind == FindKind.Tree for one in self.classes)


def _crown(name: str, tag: str, span: tuple[float, float], conifer: str = "") -> ModelClass:
    return ModelClass(name=name, place=tag, span=span, kind=FindKind.Tree, conifer=conifer)


_TREE = _crown("tree", "laubbaum", (2.5, 26.0), "nadelbaum")
_VEHICLES = {"car": (4.4, 1.8), "lorry": (9.0, 2.5), "bus": (12.0, 2.6)}
_DOTA_CLASSES = (
    "plane, ship, storage tank, baseball diamond, tennis court, basketball court, "
    "ground track field, harbor, bridge, large vehicle:lorry, small vehicle:car, helicopter, "
    "roundabout, soccer ball field, swimming pool"
)
_SMALL = ModelInput(width=640, height=640)
_YOUR_OWN = "For a model of your own, under its own licence: yolo export model=yours.pt format=onnx"


def _classes(listing: str) -> tuple[ModelClass, ...]:
    entries = (entry.partition(":") for entry in listing.split(", "))
    return tuple(
        ModelClass(name=name, place=tag, size=_VEHICLES.get(tag, (0.0, 0.0)))
        for name, _, tag in entries
    )


BUILT_IN = ModelSpec(
    id="crowns",
    name="Tree crowns (built in)",
    file="",
    input=ModelInput(width=512, height=512),
    head=Crowns(confidence=0.3, iou=0.3),
    classes=(_TREE,),
    ground_sample=0.25,
    overlap=0.2,
)
MODELS = (
    BUILT_IN,
    ModelSpec(
        id="dota-obb",
        name="YOLOv8 OBB (DOTA v1)",
        file="models/yolov8n-obb.onnx",
        classes=_classes(_DOTA_CLASSES),
        note="AGPL-3.0; the DOTA images are for research only. To get it: pip install ultralytics, "
        "then yolo export model=yolov8n-obb.pt format=onnx imgsz=1024",
    ),
    ModelSpec(
        id="vehicles-boxes",
        name="Vehicles (upright boxes)",
        file="models/vehicles.onnx",
        input=_SMALL,
        head=Boxes(confidence=0.3, iou=0.45),
        classes=_classes("car:car, truck:lorry, bus:bus"),
        ground_sample=0.15,
        note=_YOUR_OWN,
    ),
    ModelSpec(
        id="deepforest",
        name="DeepForest (tree crowns)",
        file="models/deepforest-tree.onnx",
        input=ModelInput(
            width=768, height=768, mean=(0.485, 0.456, 0.406), std=(0.229, 0.224, 0.225)
        ),
        head=Retina(confidence=0.3, iou=0.1),
        classes=(_TREE,),
        ground_sample=0.05,
        overlap=0.3,
        note="MIT licence, by Weecology. To get it: pip install deepforest onnx, "
        "then, in railsim's source, python tools/export_deepforest.py FILE",
    ),
    ModelSpec(
        id="tree-crowns",
        name="Tree crowns (upright boxes)",
        file="models/tree-crowns.onnx",
        input=_SMALL,
        head=Boxes(confidence=0.35, iou=0.4),
        classes=(_TREE,),
        ground_sample=0.1,
        overlap=0.3,
        note=_YOUR_OWN,
    ),
    ModelSpec(
        id="tree-species",
        name="Kinds of tree (upright boxes)",
        file="models/tree-species.onnx",
        input=_SMALL,
        head=Boxes(confidence=0.35, iou=0.4),
        classes=(
            _crown("broadleaf", "laubbaum", (2.5, 26.0)),
            _crown("conifer", "nadelbaum", (2.0, 22.0)),
            _crown("shrub", "strauch", (1.0, 6.0)),
        ),
        ground_sample=0.1,
        overlap=0.3,
        note=_YOUR_OWN,
    ),
)


class AiConfig(Spec, frozen=True, kw_only=True):
    """`ai.ron`: the detectors that the route editor knows."""

    active: Annotated[str, About("id of the chosen one; an unknown one means the first")]
    models: Annotated[tuple[ModelSpec, ...], About("the built-in one is there even if unlisted")]

    @property
    def choices(self) -> tuple[ModelSpec, ...]:
        is_listed = any(model.id == BUILT_IN.id for model in self.models)
        return self.models if is_listed else (*self.models, BUILT_IN)

    @property
    def model(self) -> ModelSpec:
        return next((one for one in self.choices if one.id == self.active), self.choices[0])
