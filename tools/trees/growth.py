"""Grows a plant: a skeleton of limbs, and cards that each show a spray of leaves."""

from typing import NamedTuple

import numpy as np

from railsim.world_render.modelling.shape import unit
from railsim.world_render.modelling.solids import grid_triangles
from trees.foliage import SPRAY_SHARE

UP = np.array([0.0, 1.0, 0.0])


class Part(NamedTuple):
    """`shade` is how much of the sky each vertex sees."""

    positions: np.ndarray
    normals: np.ndarray
    uvs: np.ndarray
    shade: np.ndarray
    triangles: np.ndarray


def joined(parts):
    starts = np.cumsum([0] + [len(part.positions) for part in parts])
    moved = [p._replace(triangles=p.triangles + n) for p, n in zip(parts, starts, strict=False)]
    return Part(*map(np.concatenate, zip(*moved, strict=True)))


def _limb(points, radii, sides, height):
    ahead = unit(np.gradient(points, axis=0))
    aside = unit(np.cross(ahead, (0.83, 0.02, 0.55)))
    angles = np.linspace(0, 2 * np.pi, sides + 1)[:, None]
    normals = aside[:, None] * np.cos(angles) + np.cross(ahead, aside)[:, None] * np.sin(angles)
    positions = (points[:, None] + normals * radii[:, None, None]).reshape(-1, 3)
    run = np.cumsum([0, *np.linalg.norm(np.diff(points, axis=0), axis=1)])
    across = SPRAY_SHARE + (1 - SPRAY_SHARE) * (0.2 + 0.7 * np.abs(angles.T / np.pi - 1))
    uvs = np.stack(np.broadcast_arrays(across, run[:, None] / 2.5), axis=-1).reshape(-1, 2)
    shade = np.interp(positions[:, 1] / height, (0, 0.3, 1), (0.7, 0.4, 0.55))
    triangles = grid_triangles(len(points), sides + 1)
    return Part(positions, normals.reshape(-1, 3), uvs, shade, triangles)


class Plant:
    def __init__(self, species, height, width, seed):
        self.species, self.height, self.width = species, height, width
        self.chance = np.random.default_rng(seed)
        self.foot = species.base * height
        self.limbs = []
        """Points and radii."""
        self.sprays = []
        """Root, way to the tip, way to one side, and the middle of its clump."""
        if species.has_whorls:
            self._grow_whorls()
        else:
            self._grow_crown()

    def _radius_at(self, share):
        """Of the crown, from its foot at 0 to its top at 1."""
        widest = self.species.widest
        if self.species.has_whorls:
            taper = (1.01 - share) ** (1.05 - 2 * widest)
            return self.width / 2 * taper * np.minimum(0.7 + 3 * share, 1)
        off = np.where(share < widest, 0.9 * (widest - share) / widest, share - widest)
        off = np.where(share < widest, off, off / (1 - widest))
        return self.width / 2 * np.sqrt(np.maximum(1 - off**2, 0))

    def _grow_whorls(self):
        chance, species, height = self.chance, self.species, self.height
        levels = np.linspace(0, 1, 7)
        trunk = np.outer(levels * height * 0.98 - 0.5 * (levels == 0), UP)
        self.limbs.append((trunk, 0.012 * height * (1.1 - levels)))
        for number, share in enumerate(np.linspace(0, 0.98, int(130 * species.density)) ** 0.9):
            angle = 2.4 * number + chance.normal(0, 0.3)
            out = np.array([np.cos(angle), 0, np.sin(angle)])
            reach = self._radius_at(share) * chance.uniform(0.6, 1.3) + 0.024 * height
            way = unit(out + UP * (species.rise - 0.15 + 0.7 * share**3)) * reach
            root = UP * (self.foot + share * (0.97 * height - self.foot))
            for roll in (chance.normal(0, 0.45), chance.choice((-1.2, 1.2))):
                aside = np.cross(out, UP) * np.cos(roll) + UP * np.sin(roll)
                breadth = 0.4 if abs(roll) < 1 else 0.33
                self.sprays.append((root, way, aside * reach * breadth, root - UP * reach * 0.6))
        for aside in np.eye(3)[::2]:
            # Upright sprays fill the top, where the whorls are too small to be seen from afar.
            for foot, length in ((0.68, 0.2), (0.78, 0.17), (0.86, 0.15)):
                root, breadth = UP * foot * height, 1.3 * self._radius_at(foot + 0.05)
                self.sprays.append((root, UP * length * height, aside * breadth, root - UP))

    def _grow_crown(self):
        chance, species = self.chance, self.species
        depth = self.height - self.foot
        size = 0.185 * (self.width * self.width * depth) ** (1 / 3) + 0.25
        count = int((30 if species.is_shrub else 58) * species.density)
        count = int(count * max(depth / self.width / 1.5, 1) ** 0.6)
        shares = chance.permutation(np.linspace(0.04, 0.97, count))
        angles = 2.4 * shares.argsort().argsort() + chance.normal(0, 0.35, count)
        lobes = 1 + 0.16 * np.sin(2 * angles + 9 * shares + chance.random() * 7)
        inward = np.where(chance.random(count) < 0.2, 0.45, chance.uniform(0.72, 1.12, count))
        reach = np.maximum(self._radius_at(shares) * lobes * inward - 0.45 * size, 0.05)
        rise = self.foot + 0.25 * size + shares * (depth - 0.8 * size)
        clumps = np.stack([reach * np.cos(angles), rise, reach * np.sin(angles)], axis=1)
        self._branch_to(clumps)
        middle = UP * (self.foot + 0.35 * depth)
        for clump in clumps:
            out = unit(clump - middle)
            for _ in range(7):
                way = unit(0.7 * out + chance.normal(0, 0.7, 3) + UP * species.rise)
                facing = out + 0.5 * UP + chance.normal(0, 0.6, 3)
                length = size * chance.uniform(0.8, 1.15)
                root = clump - 0.25 * way * length + chance.normal(0, 0.1 * size, 3)
                aside = unit(np.cross(way, facing)) * length / 2
                self.sprays.append((root, way * length, aside, clump - 0.3 * size * out))

    def _branch_to(self, clumps):
        """Each clump joins the limb that it can reach best while rising."""
        chance, height, is_shrub = self.chance, self.height, self.species.is_shrub
        top = 0.1 if is_shrub else 0.6 + 0.45 * self.species.base
        stem = np.outer(np.linspace(0, top * height, 8), UP)
        stem[2:, ::2] += np.cumsum(chance.normal(0, 0.006 * height, (6, 2)), axis=0)
        stem[:2, 1] = -0.5, min(0.5, stem[1, 1])
        nodes, parents, chains = list(stem), list(range(-1, 7)), [list(range(8))]
        for clump in clumps[np.hypot(*clumps[:, ::2].T).argsort()[::-1]]:
            ways = clump - np.array(nodes)
            lengths = np.linalg.norm(ways, axis=1)
            cost = lengths * (2.1 - 1.3 * ways[:, 1] / lengths)
            cost[np.array(nodes)[:, 1] < 0.85 * self.foot] = np.inf
            start = int(cost.argmin())
            chain, steps = [start], 2 + int(lengths[start] > 0.2 * height)
            for share in np.linspace(0, 1, steps + 1)[1:]:
                bow = (chance.normal(0, 0.05, 3) - 0.07 * UP) * np.sin(np.pi * share)
                nodes.append(nodes[start] + ways[start] * share + bow * lengths[start])
                parents.append(chain[-1])
                chain.append(len(nodes) - 1)
            chains.append(chain)
        # A limb is as thick as all that it carries.
        carried = np.zeros(len(nodes))
        carried[[chain[-1] for chain in chains]] = 1
        for node in range(len(nodes) - 1, 0, -1):
            carried[parents[node]] += carried[node]
        girth = (0.008 * height + 0.013 * self.width) * (0.6 if is_shrub else 1)
        radii = girth * (carried / carried[0]) ** 0.55
        radii[0] *= 1.6
        for number, chain in enumerate(chains):
            thickness = radii[chain]
            thickness[0] = thickness[1] if number else thickness[0]
            thickness[-1] *= 0.4
            self.limbs.append((np.array(nodes)[chain], thickness))

    def level(self, is_fine):
        limbs = sorted(self.limbs, key=lambda limb: -limb[1][0])[: 44 if is_fine else 7]
        sides = [8 if is_fine else 4] + [4 if is_fine else 3] * 8 + [3] * len(limbs)
        wood = [_limb(*limb, n, self.height) for limb, n in zip(limbs, sides, strict=False)]
        stride, growth = (1, 1.0) if is_fine else (3, 1.5)
        kept = self.sprays[::-stride]
        if self.species.has_whorls and not is_fine:
            # The sprays that hang, and the upright ones of the top, make its outline.
            kept, growth = self.sprays[1:-6:2] + self.sprays[-6:], 1.25
        root, way, aside, clump = np.array(kept).transpose(1, 0, 2)[:, :, None]
        if not self.species.has_whorls:
            root, way = root - way * (growth - 1) * 0.6, way * growth
        corners = np.array([(-1, 0), (1, 0), (1, 1), (-1, 1)])
        positions = root + aside * growth * corners[:, :1] + way * corners[:, 1:]
        share = ((positions[..., 1] - self.foot) / (self.height - self.foot)).clip(0, 1)
        outward = np.hypot(positions[..., 0], positions[..., 2]) / (self._radius_at(share) + 0.6)
        # Leaves are lit as the clump and the crown that they are in, not as flat cards.
        middle = UP * (self.foot + 0.35 * (self.height - self.foot))
        crown = positions * (1, 0, 1) if self.species.has_whorls else positions - middle
        flutter = self.chance.normal(0, 0.35, root.shape)
        normals = unit(0.8 * unit(crown) + unit(positions - clump) + 0.3 * UP + flutter)
        shade = 0.22 + 0.55 * outward.clip(0, 1.1) ** 1.5 + 0.35 * share**1.5
        # A spray is dark at its stalk, and a clump on its underside.
        shade *= (0.62 + 0.38 * corners[:, 1]) * (0.9 + 0.28 * unit(positions - clump)[..., 1])
        shade = (shade * self.chance.uniform(0.95, 1.35, (len(shade), 1))).clip(0, 1)
        uvs = np.tile(
            corners * (0.49 * SPRAY_SHARE, -0.98) + (SPRAY_SHARE / 2, 0.99), (len(root), 1)
        )
        triangles = (4 * np.arange(len(root))[:, None] + [0, 1, 2, 0, 2, 3]).reshape(-1, 3)
        flat = (each.reshape(-1, 3) for each in (positions, normals))
        return joined([Part(*flat, uvs, shade.ravel(), triangles), *wood])
