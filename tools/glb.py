"""Writes a model made with the modelling kit as a binary glTF file."""

import json
import struct
from pathlib import Path

import numpy as np

_TYPES = {1: "SCALAR", 3: "VEC3", 4: "VEC4", 16: "MAT4"}


def write_glb(model, path: Path):
    writer = _Writer()
    nodes = [writer.node(model, index) for index in range(len(model.nodes))]
    roots = [index for index, node in enumerate(model.nodes) if node.parent is None]
    document = {
        "asset": {"version": "2.0", "generator": "railsim tools"},
        "scene": 0,
        "scenes": [{"nodes": roots}],
        "nodes": nodes,
        "meshes": writer.meshes,
        "materials": [_material(material) for material in writer.materials],
        "accessors": writer.accessors,
        "bufferViews": writer.views,
        "buffers": [{"byteLength": len(writer.data)}],
    }
    if model.skins:
        document["skins"] = [writer.skin(skin) for skin in model.skins]
        document["animations"] = [writer.animation(animation) for animation in model.animations]
        document["buffers"] = [{"byteLength": len(writer.data)}]
    if any("extensions" in material for material in document["materials"]):
        document["extensionsUsed"] = ["KHR_materials_emissive_strength"]
    text = json.dumps(document, separators=(",", ":")).encode()
    text += b" " * (-len(text) % 4)
    chunks = struct.pack("<I4s", len(text), b"JSON") + text
    chunks += struct.pack("<I4s", len(writer.data), b"BIN\0") + writer.data
    path.parent.mkdir(parents=True, exist_ok=True)
    path.write_bytes(struct.pack("<4sII", b"glTF", 2, 12 + len(chunks)) + chunks)


class _Writer:
    def __init__(self):
        self.data = bytearray()
        self.meshes, self.accessors, self.views, self.materials = [], [], [], []
        self._known = {}

    def node(self, model, index):
        node = model.nodes[index]
        entry = {"name": node.name}
        if node.extras:
            entry["extras"] = node.extras
        if children := [child for child, other in enumerate(model.nodes) if other.parent == index]:
            entry["children"] = children
        if node.skin is not None:
            entry["skin"] = node.skin
        if any(index in skin.joints for skin in model.skins):
            # glTF forbids a matrix on an animated node. Our joints are not turned at rest.
            entry["translation"] = node.matrix[:3, 3].round(7).tolist()
        elif not np.array_equal(node.matrix, np.eye(4)):
            entry["matrix"] = (node.matrix.T.round(7) + 0.0).ravel().tolist()
        if primitives := [self._primitive(part) for part in node.primitives if len(part.triangles)]:
            entry["mesh"] = len(self.meshes)
            self.meshes.append({"primitives": primitives})
        return entry

    def skin(self, skin):
        columns = skin.inverse_bind_matrices.transpose(0, 2, 1).reshape(-1, 16)
        return {"joints": skin.joints, "inverseBindMatrices": self._accessor(columns, 5126)}

    def animation(self, animation):
        samplers, channels = [], []
        for channel in animation.channels:
            target = {"node": channel.node, "path": channel.path}
            channels.append({"sampler": len(samplers), "target": target})
            times, values = channel.times[:, None], channel.values
            if (values == values[0]).all():
                times, values = times[-1:], values[:1]
            samplers.append(
                {"input": self._accessor(times, 5126), "output": self._accessor(values, 5126)}
            )
        return {"name": animation.name, "samplers": samplers, "channels": channels}

    def _primitive(self, part):
        if part.material not in self.materials:
            self.materials.append(part.material)
        is_small = len(part.positions) < 2**16 - 1
        indices = part.triangles.reshape(-1, 1).astype("<u2" if is_small else "<u4")
        attributes = {
            "POSITION": self._accessor(part.positions.round(5), 5126, 34962),
            "NORMAL": self._accessor(part.normals.round(4), 5126, 34962),
        }
        if part.joints is not None:
            # Rounded as running sums, so that the bytes add up to exactly 255.
            weights = np.diff((part.weights.cumsum(axis=1) * 255).round(), axis=1, prepend=0)
            attributes["JOINTS_0"] = self._accessor(
                (part.joints * (weights > 0)).astype("u1"), 5121, 34962
            )
            attributes["WEIGHTS_0"] = self._accessor(weights.astype("u1"), 5121, 34962)
            self.accessors[attributes["WEIGHTS_0"]]["normalized"] = True
        return {
            "attributes": attributes,
            "indices": self._accessor(indices, 5123 if is_small else 5125, 34963),
            "material": self.materials.index(part.material),
        }

    def _accessor(self, values, component, target=None):
        """Equal arrays, such as those of every wheel, are stored once."""
        content = values.tobytes()
        key = (content, values.shape, target)
        if key not in self._known:
            self._known[key] = len(self.accessors)
            self.accessors.append(
                {
                    "bufferView": len(self.views),
                    "componentType": component,
                    "count": len(values),
                    "type": _TYPES[values.shape[1]],
                    "min": values.min(axis=0).tolist(),
                    "max": values.max(axis=0).tolist(),
                }
            )
            view = {"buffer": 0, "byteOffset": len(self.data), "byteLength": len(content)}
            self.views.append(view | {"target": target} if target else view)
            self.data += content + bytes(-len(content) % 4)
        return self._known[key]


def _material(material):
    entry = {
        "name": material.name,
        "pbrMetallicRoughness": {
            "baseColorFactor": material.base_color,
            "metallicFactor": material.metallic,
            "roughnessFactor": material.roughness,
        },
    }
    if material.alpha_mode != "OPAQUE":
        entry["alphaMode"] = material.alpha_mode
    strength = max(1.0, *material.emissive)
    if any(material.emissive):
        entry["emissiveFactor"] = [round(channel / strength, 5) for channel in material.emissive]
    if strength > 1:
        entry["extensions"] = {"KHR_materials_emissive_strength": {"emissiveStrength": strength}}
    return entry
