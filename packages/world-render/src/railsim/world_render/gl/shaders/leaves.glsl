#include "surface.glsl"

// `normal` is that of the crown. Its shaded side is as dark as if the leaves shaded each other.
vec3 lit_leaves(vec3 albedo, vec3 normal, vec3 position, vec3 shadow_offset) {
    Surface surface = matte(albedo, normalize(normal + vec3(0.0, 1e-4, 0.0)));
    surface.translucency = 0.3;
    surface.takes_water = 0.3;
    surface.takes_snow = 0.52;
    surface.patchiness = 0.0;
    surface.shadow_offset = shadow_offset;
    return shaded(surface, position);
}
