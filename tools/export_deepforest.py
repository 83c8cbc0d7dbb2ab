"""Turns DeepForest's tree model into the ONNX file that the route editor's `ai.ron` names.

pip install deepforest onnx
python tools/export_deepforest.py FOLDER_OF_AI_RON/models/deepforest-tree.onnx

It needs none of railsim's packages, so it can run in an environment of its own.
"""

import argparse
from pathlib import Path

import torch

SIDE = 768


class WithoutPostProcessing(torch.nn.Module):
    """tract cannot run torchvision's loops over anchors, so railsim does that part itself."""

    def __init__(self, retina_net):
        super().__init__()
        self.backbone, self.head = retina_net.backbone, retina_net.head

    def forward(self, image):
        outputs = self.head(list(self.backbone(image).values()))
        return outputs["cls_logits"], outputs["bbox_regression"]


def export(retina_net, path: Path) -> None:
    path.parent.mkdir(parents=True, exist_ok=True)
    torch.onnx.export(
        WithoutPostProcessing(retina_net).eval(),
        (torch.zeros(1, 3, SIDE, SIDE),),
        str(path),
        input_names=["image"],
        output_names=["logits", "offsets"],
        opset_version=17,
        dynamo=False,
    )


def published_model():
    from deepforest.main import deepforest

    forest = deepforest()
    forest.load_model("weecology/deepforest-tree")
    return forest.model


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description="Export DeepForest's tree model as ONNX.")
    parser.add_argument("file", type=Path, help="where the model goes")
    file = parser.parse_args().file
    export(published_model(), file)
